package dev.octet.internal.op.shape;

import dev.octet.DataType;
import dev.octet.internal.ir.Constant;
import dev.octet.internal.ir.Node;
import dev.octet.internal.op.Elements;
import dev.octet.internal.op.Extents;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** Makes a tensor of one repeated value. */
record ConstantOfShape(NdArray value) implements Operator {
  static ConstantOfShape create(Node node) {
    if (!node.has("value")) {
      return new ConstantOfShape(NdArray.scalar(DataType.FLOAT32, 0));
    }
    Constant value = node.require("value", Constant.class);
    Operator.check(
        value.shape().count() == 1, "value must hold one element, not %s", value.shape());
    return new ConstantOfShape(value.load());
  }

  @Override
  public DataType type(Inputs in, int output) {
    return value.type();
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    if (!in.hasValue(0) && in.shape(0).count() > 0) {
      return Extents.pendingRank(in.shape(0).count());
    }
    return List.of(Shape.checked(Extents.integers(in, 0)));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    return (x, y, workers) -> Elements.fill(value, y[0], 0, y[0].count());
  }
}
