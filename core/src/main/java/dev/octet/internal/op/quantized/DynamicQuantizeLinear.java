package dev.octet.internal.op.quantized;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.kernel.int8.Elementwise;
import dev.octet.internal.kernel.int8.Int8Kernels;
import dev.octet.internal.math.ByteScale;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Target;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** Quantizes a tensor to uint8 over its own range, and gives the scale and zero point too. */
record DynamicQuantizeLinear(Int8Kernels kernels) implements Operator {
  static Operator of(Node node, Target target) {
    return new DynamicQuantizeLinear(target.kernels().int8());
  }

  @Override
  public DataType type(Inputs in, int output) {
    in.requireType(0, type -> type == DataType.FLOAT32);
    return output == 1 ? DataType.FLOAT32 : DataType.UINT8;
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    return List.of(in.shape(0), Shape.SCALAR, Shape.SCALAR);
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    return (x, y, workers) -> {
      ByteScale scale =
          Elementwise.quantizeDynamically(
              kernels, x[0].floats(), y[0].bytes(), x[0].count(), workers);
      y[1].floats()[0] = scale.scale();
      y[2].bytes()[0] = (byte) scale.zeroPoint();
    };
  }
}
