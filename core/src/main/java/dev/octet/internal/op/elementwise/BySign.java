package dev.octet.internal.op.elementwise;

import dev.octet.DataType;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** An operator with one form for unsigned integers and another for all other types. */
record BySign(Operator signed, Operator unsigned) implements Operator {
  @Override
  public DataType type(Inputs in, int output) {
    return chosen(in).type(in, output);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    return chosen(in).shapes(in);
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    return chosen(in).bind(in, outputs);
  }

  private Operator chosen(Inputs in) {
    return in.type(0).isUnsigned() ? unsigned : signed;
  }
}
