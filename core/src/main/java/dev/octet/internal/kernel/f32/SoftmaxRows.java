package dev.octet.internal.kernel.f32;

import dev.octet.Match;
import dev.octet.internal.kernel.micro.ArrayFunction;

/** Softmax along one row, as ONNX Runtime computes it on a CPU with AVX-512 or with AVX2. */
public final class SoftmaxRows {
  private static final float AVX2_FLOOR = -88.37626f;
  private static final float AVX512_FLOOR = -0x1.9fe36ap6f;
  private static final int FLUSH_SUBNORMALS = -127;
  private static final int KEEP_SUBNORMALS = -100;
  private static final int HALF = 8;
  private static final int TOGETHER = 8;
  private static final int SHORT_ROW = 32;
  private static final RowKernels PLAIN = new PortableRows();
  private static final ThreadLocal<float[]> LANE_SUMS =
      ThreadLocal.withInitial(() -> new float[2 * HALF + TOGETHER]);

  private final FloatKernels kernels;
  private final boolean wide;

  public SoftmaxRows(FloatKernels kernels, Match match) {
    this.kernels = kernels;
    this.wide = match == Match.AVX512;
  }

  /** An {@link ArrayFunction}: the softmax of {@code n} values. */
  public void softmax(float[] x, int xAt, float[] y, int yAt, int n) {
    float sum = exponentials(x, xAt, kernels.rows().max(x, xAt, n), y, yAt, n);
    kernels.rows().scale(y, yAt, 1f / sum, -0f, y, yAt, n);
  }

  /**
   * The softmax of adjacent rows, in place. A few rows take each step in turn, so that the CPU
   * overlaps their long chains.
   */
  public void softmaxInPlace(float[] y, int at, int rows, int n) {
    float[] spare = LANE_SUMS.get();
    if (n < SHORT_ROW) {
      shortRows(y, at, rows, n, spare);
      return;
    }
    for (int first = 0; first < rows; first += TOGETHER) {
      int count = Math.min(TOGETHER, rows - first);
      int start = at + first * n;
      for (int i = 0; i < count; i++) {
        spare[2 * HALF + i] = kernels.rows().max(y, start + i * n, n);
      }
      for (int i = 0; i < count; i++) {
        exp(y, start + i * n, spare[2 * HALF + i], y, start + i * n, n);
      }
      for (int i = 0; i < count; i++) {
        spare[2 * HALF + i] = 1f / sum(y, start + i * n, n, spare);
      }
      for (int i = 0; i < count; i++) {
        kernels.rows().scale(y, start + i * n, spare[2 * HALF + i], -0f, y, start + i * n, n);
      }
    }
  }

  /** A row would fill few vectors or none, so all take their exponentials together. */
  private void shortRows(float[] y, int at, int rows, int n, float[] spare) {
    for (int row = 0, start = at; row < rows; row++, start += n) {
      PLAIN.scale(y, start, 1f, -PLAIN.max(y, start, n), y, start, n);
    }
    exp(y, at, 0f, y, at, rows * n);
    for (int row = 0, start = at; row < rows; row++, start += n) {
      PLAIN.scale(y, start, 1f / sum(y, start, n, spare), -0f, y, start, n);
    }
  }

  /** The logarithm of the softmax; {@code spare} is working space for {@code n} values. */
  public void logSoftmax(float[] x, int xAt, float[] y, int yAt, int n, float[] spare) {
    float max = kernels.rows().max(x, xAt, n);
    float sum = exponentials(x, xAt, max, spare, 0, n);
    float logarithm =
        (float) (sum < 2 ? StrictMath.log1p(sumOfOthers(spare, n)) : StrictMath.log(sum));
    kernels.rows().scale(x, xAt, 1f, -max, y, yAt, n);
    kernels.rows().scale(y, yAt, 1f, -logarithm, y, yAt, n);
  }

  /** Leaves out the largest term, a 1, beside which small terms would be lost. */
  private float sumOfOthers(float[] terms, int n) {
    for (int i = 0; i < n; i++) {
      if (terms[i] == 1) {
        terms[i] = 0;
        break;
      }
    }
    return sum(terms, 0, n, LANE_SUMS.get());
  }

  private float exponentials(float[] x, int xAt, float max, float[] y, int yAt, int n) {
    exp(x, xAt, max, y, yAt, n);
    return sum(y, yAt, n, LANE_SUMS.get());
  }

  private void exp(float[] x, int xAt, float max, float[] y, int yAt, int n) {
    float floor = wide ? AVX512_FLOOR : AVX2_FLOOR;
    kernels
        .functions()
        .exp(x, xAt, max, floor, wide ? KEEP_SUBNORMALS : FLUSH_SUBNORMALS, y, yAt, n);
  }

  private float sum(float[] y, int yAt, int n, float[] sums) {
    kernels.rows().sumByLanes(y, yAt, n, wide ? 2 * HALF : HALF, sums);
    for (int lane = 0; wide && lane < HALF; lane++) {
      sums[lane] += sums[HALF + lane];
    }
    return ((sums[0] + sums[1]) + (sums[2] + sums[3]))
        + ((sums[4] + sums[5]) + (sums[6] + sums[7]));
  }
}
