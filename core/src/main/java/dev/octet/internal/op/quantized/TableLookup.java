package dev.octet.internal.op.quantized;

import dev.octet.DataType;
import dev.octet.internal.kernel.int8.Int8Kernels;
import dev.octet.internal.op.Expect;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** Replaces each 8-bit element by an entry of input 1, which it indexes as an unsigned number. */
record TableLookup(Int8Kernels kernels) implements Operator {
  @Override
  public DataType type(Inputs in, int output) {
    return entryType(in);
  }

  static DataType entryType(Inputs in) {
    in.requireType(0, Port::isByte);
    return in.requireType(1, Port::isByte);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Expect.shape(in, 1, "the table", Tables.SIZE);
    return List.of(in.shape(0));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    return (x, y, workers) -> Tables.apply(kernels, x[1].bytes(), x[0], y[0], workers);
  }
}
