package dev.octet.internal.op.elementwise;

/**
 * The float32 loops of the common operators. Each is a method of its own with one index for all
 * arrays, which is the form that the JIT vectorizes. The output may be one of the inputs.
 */
final class FloatLoops {
  private FloatLoops() {}

  static void add(float[] a, float[] b, float[] y, int from, int to) {
    for (int i = from; i < to; i++) {
      y[i] = a[i] + b[i];
    }
  }

  static void subtract(float[] a, float[] b, float[] y, int from, int to) {
    for (int i = from; i < to; i++) {
      y[i] = a[i] - b[i];
    }
  }

  static void multiply(float[] a, float[] b, float[] y, int from, int to) {
    for (int i = from; i < to; i++) {
      y[i] = a[i] * b[i];
    }
  }

  static void divide(float[] a, float[] b, float[] y, int from, int to) {
    for (int i = from; i < to; i++) {
      y[i] = a[i] / b[i];
    }
  }

  static void max(float[] a, float[] b, float[] y, int from, int to) {
    for (int i = from; i < to; i++) {
      y[i] = Math.max(a[i], b[i]);
    }
  }

  static void min(float[] a, float[] b, float[] y, int from, int to) {
    for (int i = from; i < to; i++) {
      y[i] = Math.min(a[i], b[i]);
    }
  }

  /** One of the two terms is always zero; a branch on the sign would not vectorize. */
  static void prelu(float[] a, float[] b, float[] y, int from, int to) {
    for (int i = from; i < to; i++) {
      y[i] = Math.max(a[i], -0f) + b[i] * Math.min(a[i], 0f);
    }
  }

  static void abs(float[] x, float[] y, int from, int to) {
    for (int i = from; i < to; i++) {
      y[i] = Math.abs(x[i]);
    }
  }

  static void negate(float[] x, float[] y, int from, int to) {
    for (int i = from; i < to; i++) {
      y[i] = -x[i];
    }
  }

  static void sqrt(float[] x, float[] y, int from, int to) {
    for (int i = from; i < to; i++) {
      y[i] = (float) Math.sqrt(x[i]);
    }
  }

  static void reciprocal(float[] x, float[] y, int from, int to) {
    for (int i = from; i < to; i++) {
      y[i] = 1f / x[i];
    }
  }

  static void square(float[] x, float[] y, int from, int to) {
    for (int i = from; i < to; i++) {
      y[i] = x[i] * x[i];
    }
  }

  static void cube(float[] x, float[] y, int from, int to) {
    for (int i = from; i < to; i++) {
      y[i] = x[i] * x[i] * x[i];
    }
  }

  static void softsign(float[] x, float[] y, int from, int to) {
    for (int i = from; i < to; i++) {
      // ONNX Runtime multiplies by the reciprocal.
      y[i] = 1f / (1f + Math.abs(x[i])) * x[i];
    }
  }

  static void scale(float[] x, float factor, float[] y, int from, int to) {
    for (int i = from; i < to; i++) {
      y[i] = x[i] * factor;
    }
  }

  static void hardSigmoid(float[] x, float alpha, float beta, float[] y, int from, int to) {
    for (int i = from; i < to; i++) {
      y[i] = alpha * x[i] + beta;
    }
    for (int i = from; i < to; i++) {
      y[i] = Math.min(Math.max(y[i], 0), 1);
    }
  }

  static void leakyRelu(float[] x, float alpha, float[] y, int from, int to) {
    if (alpha > 0 && alpha <= 1) {
      for (int i = from; i < to; i++) {
        y[i] = Math.max(x[i], alpha * x[i]);
      }
    } else {
      for (int i = from; i < to; i++) {
        y[i] = x[i] >= 0 ? x[i] : alpha * x[i];
      }
    }
  }
}
