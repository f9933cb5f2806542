package dev.octet.internal.op.shape;

import dev.octet.internal.ir.Node;
import dev.octet.internal.op.Extents;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Strided;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/**
 * Moves square blocks of an image between its pixels and its channels.
 *
 * @param channelFirst whether the channel varies more slowly than the place in the block
 */
record BlockShuffle(int size, boolean toSpace, boolean channelFirst) implements Operator {
  static BlockShuffle create(Node node, boolean toSpace) {
    int size = node.getInt("blocksize");
    String mode = node.getString("mode", "DCR");
    Operator.check(size > 0, "blocksize must be positive, not %s", size);
    Operator.check(
        mode.equals("DCR") || mode.equals("CRD"), "mode must be DCR or CRD, not %s", mode);
    return new BlockShuffle(size, toSpace, mode.equals("CRD"));
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Shape input = in.shape(0).hasRank() ? in.shape(0) : Shape.ofRank(4);
    Operator.check(input.rank() == 4, "the input must have rank 4, not the shape %s", input);
    int[] dims = input.dims();
    int area = Extents.product(size, size);
    dims[1] = toSpace ? divide(dims[1], area) : Extents.product(dims[1], area);
    for (int axis = 2; axis < dims.length; axis++) {
      dims[axis] = toSpace ? Extents.product(dims[axis], size) : divide(dims[axis], size);
    }
    return List.of(Shape.of(dims));
  }

  private static int divide(int extent, int divisor) {
    Operator.check(
        extent < 0 || extent % divisor == 0,
        "the extent %s is not a multiple of %s",
        extent,
        divisor);
    return extent < 0 ? Shape.UNKNOWN_EXTENT : extent / divisor;
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Shape deep = toSpace ? in.shape(0) : outputs.get(0);
    int batch = deep.size(0);
    int channels = deep.size(1) / size / size;
    int height = deep.size(2);
    int width = deep.size(3);
    if (!toSpace) {
      Shape flat = Shape.of(batch, channels, height, size, width, size);
      return channelFirst
          ? Strided.transposing(flat, 0, 1, 3, 5, 2, 4)
          : Strided.transposing(flat, 0, 3, 5, 1, 2, 4);
    }
    return channelFirst
        ? Strided.transposing(
            Shape.of(batch, channels, size, size, height, width), 0, 1, 4, 2, 5, 3)
        : Strided.transposing(
            Shape.of(batch, size, size, channels, height, width), 0, 3, 4, 1, 5, 2);
  }
}
