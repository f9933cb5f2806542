package dev.octet.internal.op.elementwise;

import dev.octet.DataType;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** The mean of broadcast operands. As in ONNX Runtime, their sum is scaled by a reciprocal. */
record Mean(Binary sum) implements Operator {
  @Override
  public DataType type(Inputs in, int output) {
    return sum.type(in, output);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    return sum.shapes(in);
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Step add = sum.bind(in, outputs);
    return (x, y, workers) -> {
      add.run(x, y, workers);
      NdArray total = y[0];
      if (total.type() == DataType.FLOAT32) {
        FloatLoops.scale(total.floats(), 1f / x.length, total.floats(), 0, total.count());
        return;
      }
      for (int i = 0; i < total.count(); i++) {
        total.setDouble(i, total.getDouble(i) / x.length);
      }
    };
  }
}
