package dev.octet.internal.quantize.encode;

import dev.octet.DataType;
import dev.octet.internal.math.QuantMath;
import dev.octet.internal.quantize.calibrate.Interval;
import dev.octet.internal.quantize.recipe.Grid;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.SmallFloat;

/** One scale and zero point: the stored value q stands for (q - zeroPoint) * step. */
public record Scale(DataType type, float step, int zeroPoint) {
  /**
   * Fits a grid to a range that is first widened to hold zero, as ONNX Runtime's quantizer does.
   */
  public static Scale covering(Interval range, Grid grid) {
    float low = Math.min(range.low(), 0);
    float high = Math.max(range.high(), 0);
    if (grid.symmetric()) {
      high = Math.max(-low, high);
      low = -high;
    }
    double span = Float.isFinite(high - low) ? high - low : (double) high - low;
    boolean isFloat = grid.type().isFloat();
    double step = span / (isFloat ? 2 * SmallFloat.of(grid.type()).largest() : grid.steps());
    int middle = isFloat ? 0 : (int) Math.rint((grid.low() + grid.high()) / 2.0);
    if (step < Float.MIN_NORMAL) {
      return new Scale(grid.type(), 1, grid.symmetric() ? middle : 0);
    }
    int zeroPoint = grid.symmetric() ? middle : (int) Math.rint(grid.low() - low / step);
    return new Scale(grid.type(), (float) step, zeroPoint);
  }

  /** Fits a grid to a range around a zero point that is already fixed. */
  static Scale around(int zeroPoint, Interval range, Grid grid) {
    double below = Math.max(-range.low(), 0.0) / Math.max(zeroPoint - grid.low(), 1);
    double above = Math.max(range.high(), 0.0) / Math.max(grid.high() - zeroPoint, 1);
    double step = Math.max(below, above);
    return new Scale(grid.type(), step < Float.MIN_NORMAL ? 1 : (float) step, zeroPoint);
  }

  public Scale withStep(float other) {
    return new Scale(type, other, zeroPoint);
  }

  /** Returns the least real value that can be stored. */
  public float low() {
    return type.isFloat() ? -high() : QuantMath.dequantize(QuantMath.min(type), step, zeroPoint);
  }

  /** Returns the greatest real value that can be stored. */
  public float high() {
    return type.isFloat()
        ? SmallFloat.of(type).largest() * step
        : QuantMath.dequantize(QuantMath.max(type), step, zeroPoint);
  }

  /** Quantizes a run of values into the same places of a tensor of this type. */
  public void quantize(float[] values, int from, int to, NdArray target) {
    if (type.isFloat()) {
      for (int i = from; i < to; i++) {
        target.setDouble(i, values[i] / step);
      }
      return;
    }
    int min = QuantMath.min(type);
    int max = QuantMath.max(type);
    for (int i = from; i < to; i++) {
      target.setLong(i, QuantMath.quantize(values[i], step, zeroPoint, min, max));
    }
  }

  public NdArray quantize(NdArray real) {
    NdArray stored = NdArray.zeros(type, real.shape());
    quantize(real.floats(), 0, real.count(), stored);
    return stored;
  }

  /** Returns the real value of one element of a tensor of this type. */
  public float dequantize(NdArray stored, int index) {
    return (float) (stored.getDouble(index) - zeroPoint) * step;
  }
}
