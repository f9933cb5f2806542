package dev.octet.internal.op.shape;

import dev.octet.DataType;
import dev.octet.internal.op.Elements;
import dev.octet.internal.op.Extents;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Types;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.math.BigInteger;
import java.util.List;

/** Makes evenly spaced numbers. Floats come from repeated addition, as in ONNX Runtime. */
final class Range implements Operator {
  @Override
  public DataType type(Inputs in, int output) {
    in.commonType(0, 1);
    in.commonType(0, 2);
    return in.requireType(0, type -> Types.isNumber(type) && !type.isUnsigned());
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    for (int i = 0; i <= 2; i++) {
      Extents.checkScalar(in, i);
    }
    if (!in.hasValue(0) || !in.hasValue(1) || !in.hasValue(2)) {
      return Extents.pendingRank(1);
    }
    NdArray delta = in.value(2);
    Operator.check(delta.getDouble(0) != 0, "delta is 0");
    long count =
        delta.type().isFloat()
            ? countReals(in.value(0).getDouble(0), in.value(1).getDouble(0), delta)
            : countIntegers(in.value(0).getLong(0), in.value(1).getLong(0), delta.getLong(0));
    return List.of(Shape.checked(Math.max(count, 0)));
  }

  private static long countReals(double start, double limit, NdArray delta) {
    double span = delta.type() == DataType.FLOAT64 ? limit - start : (float) (limit - start);
    double count = Math.ceil(span / delta.getDouble(0));
    Operator.check(!Double.isNaN(count), "the range from %s to %s has no length", start, limit);
    return (long) count;
  }

  private static long countIntegers(long start, long limit, long delta) {
    BigInteger span = BigInteger.valueOf(limit).subtract(BigInteger.valueOf(start));
    if (span.signum() != Long.signum(delta)) {
      return 0;
    }
    BigInteger steps = span.abs().subtract(BigInteger.ONE).divide(BigInteger.valueOf(delta).abs());
    return steps.min(BigInteger.valueOf(Long.MAX_VALUE - 1)).longValue() + 1;
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    return (x, y, workers) -> {
      NdArray range = y[0];
      Elements.copy(x[0], range);
      for (int i = 1; i < range.count(); i++) {
        if (range.type().isFloat()) {
          range.setDouble(i, range.getDouble(i - 1) + x[2].getDouble(0));
        } else {
          range.setLong(i, range.getLong(i - 1) + x[2].getLong(0));
        }
      }
    };
  }
}
