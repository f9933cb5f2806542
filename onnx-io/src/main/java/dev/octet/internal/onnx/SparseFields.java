package dev.octet.internal.onnx;

import dev.octet.OctetException;
import dev.octet.internal.ir.Constant;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.function.Supplier;

/**
 * A sparse tensor, which is made dense when it is loaded and written back as it was.
 *
 * @param indices either a flat position or a row of coordinates for each value
 */
record SparseFields(Shape shape, Constant values, Constant indices) implements Supplier<NdArray> {
  /** Refuses indices that do not match the values or lie outside the shape. */
  void check() {
    int count = values.shape().count();
    boolean fits =
        indices.shape().equals(Shape.of(count))
            || indices.shape().equals(Shape.of(count, shape.rank()));
    if (!fits || !indices.type().isInteger()) {
      throw new OctetException(
          "the sparse indices %s%s do not fit %s values"
              .formatted(indices.type(), indices.shape(), count));
    }
    positions();
  }

  @Override
  public NdArray get() {
    NdArray given = values.load();
    NdArray dense = NdArray.zeros(given.type(), shape);
    int[] positions = positions();
    for (int i = 0; i < positions.length; i++) {
      System.arraycopy(given.storage(), i, dense.storage(), positions[i], 1);
    }
    return dense;
  }

  private int[] positions() {
    NdArray coordinates = indices.load();
    int[] extents = coordinates.rank() == 1 ? new int[] {shape.count()} : shape.sizes();
    int[] positions = new int[values.shape().count()];
    for (int i = 0; i < positions.length; i++) {
      for (int axis = 0; axis < extents.length; axis++) {
        long index = coordinates.getLong(i * extents.length + axis);
        if (index < 0 || index >= extents[axis]) {
          throw new OctetException("the sparse index " + index + " is outside the shape " + shape);
        }
        positions[i] = positions[i] * extents[axis] + (int) index;
      }
    }
    return positions;
  }
}
