package dev.octet.internal.quantize.calibrate;

import dev.octet.internal.kernel.f32.RowKernels;
import dev.octet.internal.tensor.NdArray;

/**
 * What was seen of one tensor.
 *
 * @param min the least finite value, or 0 if there was none
 * @param finite how many values were finite
 * @param nonFinite how many were infinite or NaN
 * @param bins empty unless a histogram was asked for
 */
public record Observed(float min, float max, long finite, long nonFinite, Bins bins) {
  /** Measures the extremes alone, quickly where all values are finite. */
  static Observed of(NdArray tensor, RowKernels kernels) {
    float[] range = new float[2];
    kernels.range(tensor.floats(), 0, tensor.count(), range);
    return Float.isFinite(range[0]) && Float.isFinite(range[1])
        ? new Observed(range[0] + 0f, range[1] + 0f, tensor.count(), 0, Bins.EMPTY)
        : of(tensor);
  }

  /** Measures the extremes alone. */
  public static Observed of(NdArray tensor) {
    float[] values = tensor.floats();
    int count = tensor.count();
    float min = Float.POSITIVE_INFINITY;
    float max = Float.NEGATIVE_INFINITY;
    int skipped = 0;
    for (int i = 0; i < count; i++) {
      float value = values[i];
      // Nearly all values lie within the extremes so far, which makes this branch predictable.
      if (!(value >= min && value <= max)) {
        if (Float.isFinite(value)) {
          min = Math.min(min, value);
          max = Math.max(max, value);
        } else {
          skipped++;
        }
      }
    }
    // Adding zero turns -0 into 0, so that the order of the samples cannot show.
    return skipped == count
        ? new Observed(0, 0, 0, skipped, Bins.EMPTY)
        : new Observed(min + 0f, max + 0f, count - skipped, skipped, Bins.EMPTY);
  }

  /** Measures a histogram too. */
  static Observed of(NdArray tensor, RowKernels kernels, int[] scratch) {
    Observed seen = of(tensor, kernels);
    Bins bins = Bins.of(tensor.floats(), tensor.count(), seen.magnitude(), scratch);
    return new Observed(seen.min, seen.max, seen.finite, seen.nonFinite, bins);
  }

  Observed merge(Observed other) {
    return new Observed(
        Math.min(finite > 0 ? min : other.min, other.finite > 0 ? other.min : min),
        Math.max(finite > 0 ? max : other.max, other.finite > 0 ? other.max : max),
        finite + other.finite,
        nonFinite + other.nonFinite,
        bins.merge(other.bins));
  }

  public float magnitude() {
    return Math.max(Math.abs(min), Math.abs(max));
  }
}
