package dev.octet.internal.op.shape;

import dev.octet.DataType;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** Tells whether the node has an input at all. */
final class Presence implements Operator {
  @Override
  public DataType type(Inputs in, int output) {
    return DataType.BOOL;
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    return List.of(Shape.SCALAR);
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    int present = in.has(0) ? 1 : 0;
    return (x, y, workers) -> y[0].setLong(0, present);
  }
}
