package dev.octet.internal.kernel.f32;

import dev.octet.Match;

/** Softmax along one row, as ONNX Runtime computes it on a CPU with AVX-512 or with AVX2. */
public final class SoftmaxRows {
  private static final float AVX2_FLOOR = -88.37626f;
  private static final float AVX512_FLOOR = -0x1.9fe36ap6f;
  private static final int FLUSH_SUBNORMALS = -127;
  private static final int KEEP_SUBNORMALS = -100;
  private static final int HALF = 8;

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

  /** The logarithm of the softmax; {@code spare} is working space for {@code n} values. */
  public void logSoftmax(float[] x, int xAt, float[] y, int yAt, int n, float[] spare) {
    float max = kernels.rows().max(x, xAt, n);
    float logarithm = (float) StrictMath.log(exponentials(x, xAt, max, spare, 0, n));
    kernels.rows().scale(x, xAt, 1f, -max, y, yAt, n);
    kernels.rows().scale(y, yAt, 1f, -logarithm, y, yAt, n);
  }

  private float exponentials(float[] x, int xAt, float max, float[] y, int yAt, int n) {
    float floor = wide ? AVX512_FLOOR : AVX2_FLOOR;
    kernels
        .functions()
        .exp(x, xAt, max, floor, wide ? KEEP_SUBNORMALS : FLUSH_SUBNORMALS, y, yAt, n);
    int lanes = wide ? 2 * HALF : HALF;
    float sum = 0f;
    for (int lane = 0; lane < HALF; lane += 4) {
      sum += fourLanes(y, yAt + lane, n - lane, lanes);
    }
    return sum;
  }

  /** Sums four neighbouring lanes, each with its partner eight further on if there are sixteen. */
  private static float fourLanes(float[] e, int at, int n, int lanes) {
    float l0 = 0f;
    float l1 = 0f;
    float l2 = 0f;
    float l3 = 0f;
    for (int half = 0; half < lanes; half += HALF) {
      float s0 = 0f;
      float s1 = 0f;
      float s2 = 0f;
      float s3 = 0f;
      int i = half;
      for (; i < n - 3; i += lanes) {
        s0 += e[at + i];
        s1 += e[at + i + 1];
        s2 += e[at + i + 2];
        s3 += e[at + i + 3];
      }
      l0 += i < n ? s0 + e[at + i] : s0;
      l1 += i + 1 < n ? s1 + e[at + i + 1] : s1;
      l2 += i + 2 < n ? s2 + e[at + i + 2] : s2;
      l3 += s3;
    }
    return (l0 + l1) + (l2 + l3);
  }
}
