package dev.octet.internal.op.index;

import dev.octet.DataType;
import dev.octet.internal.op.Execution;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Types;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.List;
import java.util.stream.IntStream;

/** Lists the coordinates of the elements that are not zero, one row for each axis. */
final class NonZero implements Operator.DataDependent {
  @Override
  public DataType type(Inputs in, int output) {
    in.requireType(0, Types::isNumberOrBool);
    return DataType.INT64;
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Shape input = in.shape(0);
    return List.of(
        Shape.of(input.hasRank() ? input.rank() : Shape.UNKNOWN_EXTENT, Shape.UNKNOWN_EXTENT));
  }

  @Override
  public NdArray[] evaluate(NdArray[] in, Execution execution) {
    NdArray x = in[0];
    int[] extents = x.shape().sizes();
    int found = (int) IntStream.range(0, x.count()).filter(i -> x.getDouble(i) != 0).count();
    NdArray y = execution.allocate(DataType.INT64, Shape.of(extents.length, found));
    for (int i = 0, column = 0; column < found; i++) {
      if (x.getDouble(i) != 0) {
        for (int axis = extents.length - 1, rest = i; axis >= 0; axis--) {
          y.longs()[axis * found + column] = rest % extents[axis];
          rest /= extents[axis];
        }
        column++;
      }
    }
    return new NdArray[] {y};
  }
}
