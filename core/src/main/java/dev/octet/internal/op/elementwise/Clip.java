package dev.octet.internal.op.elementwise;

import dev.octet.DataType;
import dev.octet.internal.kernel.f32.RowKernels;
import dev.octet.internal.op.Extents;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Tiles;
import dev.octet.internal.op.Types;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Limits elements to a range. Where the bounds cross, the upper one wins; a missing one is the
 * largest finite value.
 */
record Clip(RowKernels rows) implements Operator {
  @Override
  public DataType type(Inputs in, int output) {
    for (int bound = 1; bound <= 2; bound++) {
      if (in.has(bound)) {
        in.commonType(0, bound);
      }
    }
    return in.requireType(0, Types::isNumber);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Extents.checkScalar(in, 1);
    Extents.checkScalar(in, 2);
    return List.of(in.shape(0));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    boolean hasLow = in.has(1);
    boolean hasHigh = in.has(2);
    if (!in.type(0).isFloat()) {
      return (x, y, workers) ->
          clipIntegers(x[0], hasLow ? x[1] : null, hasHigh ? x[2] : null, y[0]);
    }
    double largest = in.type(0) == DataType.FLOAT32 ? Float.MAX_VALUE : Double.MAX_VALUE;
    return (x, y, workers) -> {
      double low = hasLow ? x[1].getDouble(0) : -largest;
      double high = hasHigh ? x[2].getDouble(0) : largest;
      Tiles.forEach(
          workers, y[0].count(), (from, to, scratch) -> clipReals(x[0], low, high, y[0], from, to));
    };
  }

  private void clipReals(NdArray x, double low, double high, NdArray y, int from, int to) {
    if (x.type() == DataType.FLOAT32) {
      rows.clamp(x.floats(), from, -0f, (float) low, (float) high, y.floats(), from, to - from);
      return;
    }
    for (int i = from; i < to; i++) {
      y.setDouble(i, Math.min(Math.max(x.getDouble(i), low), high));
    }
  }

  private static void clipIntegers(
      NdArray x, @Nullable NdArray low, @Nullable NdArray high, NdArray y) {
    for (int i = 0; i < x.count(); i++) {
      long value = x.getLong(i);
      if (low != null && Types.compare(x.type(), value, low.getLong(0)) < 0) {
        value = low.getLong(0);
      }
      if (high != null && Types.compare(x.type(), value, high.getLong(0)) > 0) {
        value = high.getLong(0);
      }
      y.setLong(i, value);
    }
  }
}
