package dev.octet.internal.kernel.f32;

import dev.octet.internal.math.FloatFunctions;

/** Row arithmetic as plain loops; the vector kernels use these for the ends of rows. */
public final class PortableRows implements RowKernels {
  @Override
  public void add(float[] a, int aAt, float[] b, int bAt, float[] y, int yAt, int n) {
    for (int i = 0; i < n; i++) {
      y[yAt + i] = a[aAt + i] + b[bAt + i];
    }
  }

  @Override
  public void multiply(float[] a, int aAt, float[] b, int bAt, float[] y, int yAt, int n) {
    for (int i = 0; i < n; i++) {
      y[yAt + i] = a[aAt + i] * b[bAt + i];
    }
  }

  @Override
  public void scale(float[] x, int xAt, float scale, float shift, float[] y, int yAt, int n) {
    for (int i = 0; i < n; i++) {
      y[yAt + i] = x[xAt + i] * scale + shift;
    }
  }

  @Override
  public void clamp(
      float[] x, int xAt, float shift, float low, float high, float[] y, int yAt, int n) {
    for (int i = 0; i < n; i++) {
      y[yAt + i] = FloatFunctions.clamp(x[xAt + i] + shift, low, high);
    }
  }

  @Override
  public void clampSum(
      float[] x,
      int xAt,
      float shift,
      float[] b,
      int bAt,
      float low,
      float high,
      float[] y,
      int yAt,
      int n) {
    for (int i = 0; i < n; i++) {
      y[yAt + i] = FloatFunctions.clamp(x[xAt + i] + shift + b[bAt + i], low, high);
    }
  }

  @Override
  public void normalize(
      float[] x,
      int xAt,
      float mean,
      float deviation,
      float[] gain,
      int gainAt,
      float[] y,
      int yAt,
      int n) {
    for (int i = 0; i < n; i++) {
      y[yAt + i] = (x[xAt + i] - mean) / deviation * gain[gainAt + i];
    }
  }

  @Override
  public float max(float[] x, int xAt, int n) {
    float max = Float.NEGATIVE_INFINITY;
    for (int i = 0; i < n; i++) {
      if (x[xAt + i] > max) {
        max = x[xAt + i];
      }
    }
    return max;
  }
}
