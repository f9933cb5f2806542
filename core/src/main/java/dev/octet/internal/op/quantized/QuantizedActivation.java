package dev.octet.internal.op.quantized;

import dev.octet.internal.ir.Node;
import dev.octet.internal.kernel.int8.Int8Kernels;
import dev.octet.internal.math.FloatFunctions;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Target;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** QLinearSigmoid and QLinearLeakyRelu. */
record QuantizedActivation(Int8Kernels kernels, Tables.RealFunction function)
    implements UnaryByteOperator {
  static Operator sigmoid(Node node, Target target) {
    return new QuantizedActivation(target.kernels().int8(), FloatFunctions::sigmoid);
  }

  static Operator leakyRelu(Node node, Target target) {
    float alpha = node.getFloat("alpha", 0.01f);
    return new QuantizedActivation(
        target.kernels().int8(), value -> value >= 0 ? value : value * alpha);
  }

  @Override
  public Shape shape(Shape input) {
    return input;
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    return (x, y, workers) -> {
      byte[] table = Tables.of(INPUT.read(x), function, OUTPUT.read(x), workers.shared(), 0);
      Tables.apply(kernels, table, x[0], y[0], workers);
    };
  }
}
