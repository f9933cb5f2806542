package dev.octet.internal.op.shape;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.op.Elements;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Types;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a matrix with ones on one diagonal.
 *
 * @param to the type, or null for that of the input
 */
record EyeLike(@Nullable DataType to, long diagonal) implements Operator {
  static EyeLike create(Node node) {
    return new EyeLike(node.has("dtype") ? Types.named(node, "dtype") : null, node.getInt("k", 0));
  }

  @Override
  public DataType type(Inputs in, int output) {
    return to == null ? in.type(0) : to;
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Operator.check(
        in.shape(0).rank() == 2, "the input must be a matrix, not of shape %s", in.shape(0));
    return List.of(in.shape(0));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    NdArray zero = NdArray.zeros(type(in, 0), Shape.SCALAR);
    int rows = outputs.get(0).size(0);
    int columns = outputs.get(0).size(1);
    return (x, y, workers) -> {
      Elements.fill(zero, y[0], 0, y[0].count());
      for (long row = Math.max(0, -diagonal); row < Math.min(rows, columns - diagonal); row++) {
        y[0].setLong((int) (row * columns + row + diagonal), 1);
      }
    };
  }
}
