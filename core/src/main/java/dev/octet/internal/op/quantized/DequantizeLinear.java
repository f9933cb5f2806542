package dev.octet.internal.op.quantized;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.kernel.int8.Elementwise;
import dev.octet.internal.kernel.int8.Int8Kernels;
import dev.octet.internal.math.ByteScale;
import dev.octet.internal.math.QuantMath;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Target;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** DequantizeLinear from any integer or small float type. It multiplies in float32. */
record DequantizeLinear(Int8Kernels kernels, Granularity granularity, DataType declared)
    implements Operator {
  static Operator of(Node node, Target target) {
    DataType declared = DataType.fromCode(node.getInt("output_dtype", 0));
    return new DequantizeLinear(target.kernels().int8(), Granularity.of(node), declared);
  }

  @Override
  public DataType type(Inputs in, int output) {
    in.requireType(0, QuantizeLinear::isTarget);
    DataType scale = in.requireType(1, DataType::isFloat);
    if (in.has(2)) {
      in.commonType(0, 2);
    }
    DataType implied = scale == DataType.FLOAT8E8M0 ? DataType.FLOAT32 : scale;
    DataType type = declared == DataType.UNDEFINED ? implied : declared;
    if (!type.isFloat() || type.bits() < Short.SIZE) {
      throw Operator.unsupported("dequantizing to " + type);
    }
    return type;
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    granularity.checkShapes(in);
    return List.of(in.shape(0));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Granularity.Walk walk = granularity.walk(in.shape(0), in.shape(1));
    DataType stored = in.type(0);
    // Narrower integers take a byte each, which the kernel reads as it does int8.
    boolean hasKernel =
        stored.isInteger() && stored.bits() <= Byte.SIZE && type(in, 0) == DataType.FLOAT32;
    Port port = Port.at(0);
    return (x, y, workers) -> {
      Granularity.Run run =
          (from, to, scale, step) -> {
            if (hasKernel && step == 0) {
              ByteScale own =
                  new ByteScale(
                      port.scale(x, scale), port.zeroPoint(x, scale), !stored.isUnsigned());
              kernels.dequantize(x[0].bytes(), y[0].floats(), from, to, own);
              return;
            }
            for (int i = from, at = scale; i < to; i++, at += step) {
              y[0].setDouble(i, dequantize(x[0], i, port.scale(x, at), port.zeroPoint(x, at)));
            }
          };
      Elementwise.forEach(y[0].count(), workers, (from, to) -> walk.over(from, to, run));
    };
  }

  private static float dequantize(NdArray in, int index, float scale, int zeroPoint) {
    return in.type().isInteger()
        ? QuantMath.dequantize((int) in.getLong(index), scale, zeroPoint)
        : ((float) in.getDouble(index) - (float) zeroPoint) * scale;
  }
}
