package dev.octet.internal.vector.f32;

import org.jspecify.annotations.Nullable;

/** ONNX Runtime's three orders of summation, written out for one output at a time. */
final class PlainSums {
  private PlainSums() {}

  /** Returns {@code start + alpha * (a . b)}; a null start is absent rather than zero. */
  static float blocks(float[] a, float[] b, int block, float alpha, @Nullable Float start) {
    Float sum = start;
    for (int from = 0; from < a.length; from += block) {
      float chain = 0f;
      for (int k = from; k < Math.min(from + block, a.length); k++) {
        chain = Math.fma(a[k], b[k], chain);
      }
      sum = sum == null ? chain * alpha : Math.fma(chain, alpha, sum);
    }
    return sum == null ? 0f : sum;
  }

  static float fours(float[] a, float[] b, float start) {
    float sum = start;
    int k = 0;
    for (int group = 4; group >= 1; group /= 2) {
      for (; k + group <= a.length; k += group) {
        float part = a[k] * b[k];
        for (int i = 1; i < group; i++) {
          part += a[k + i] * b[k + i];
        }
        sum += part;
      }
    }
    return sum;
  }

  static float lanes(float[] a, float[] b, int output, int outputs) {
    float[] l = new float[8];
    for (int k = 0; k < a.length; k++) {
      l[k % 8] += a[k] * b[k];
    }
    if (output < outputs - outputs % 4) {
      return (((l[0] + l[1]) + l[2]) + l[3]) + (((l[4] + l[5]) + l[6]) + l[7]);
    }
    return output < outputs - outputs % 2
        ? ((l[0] + l[2]) + (l[4] + l[6])) + ((l[1] + l[3]) + (l[5] + l[7]))
        : tree(l);
  }

  static float tree(float[] l) {
    return ((l[0] + l[1]) + (l[2] + l[3])) + ((l[4] + l[5]) + (l[6] + l[7]));
  }

  /** Returns the block for a computed right operand of {@code n} columns. */
  static int block(int n, int k) {
    return n >= k || n > 64 ? 128 : n > 32 ? 256 : n > 16 ? 512 : 1024;
  }
}
