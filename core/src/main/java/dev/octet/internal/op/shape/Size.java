package dev.octet.internal.op.shape;

import dev.octet.DataType;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** Returns the number of a tensor's elements. */
final class Size implements Operator.ShapeQuery {
  @Override
  public DataType type(Inputs in, int output) {
    return DataType.INT64;
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    return List.of(Shape.SCALAR);
  }

  @Override
  public NdArray answer(Inputs in) {
    return NdArray.scalar(DataType.INT64, in.shape(0).count());
  }
}
