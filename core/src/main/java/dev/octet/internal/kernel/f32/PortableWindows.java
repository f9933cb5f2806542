package dev.octet.internal.kernel.f32;

import java.util.Arrays;

/** Sums across rows as plain loops; the vector kernels use these for the ends of rows. */
public final class PortableWindows implements WindowKernels {
  @Override
  public void addFourRows(
      float[] w, int wAt, float[] x, int xAt, int[] rows, int t, float[] y, int yAt, int n) {
    float w0 = w[wAt + t];
    float w1 = w[wAt + t + 1];
    float w2 = w[wAt + t + 2];
    float w3 = w[wAt + t + 3];
    int x0 = xAt + rows[t];
    int x1 = xAt + rows[t + 1];
    int x2 = xAt + rows[t + 2];
    int x3 = xAt + rows[t + 3];
    for (int i = 0; i < n; i++) {
      y[yAt + i] += w0 * x[x0 + i] + w1 * x[x1 + i] + w2 * x[x2 + i] + w3 * x[x3 + i];
    }
  }

  @Override
  public void addTwoRows(
      float[] w, int wAt, float[] x, int xAt, int[] rows, int t, float[] y, int yAt, int n) {
    float w0 = w[wAt + t];
    float w1 = w[wAt + t + 1];
    int x0 = xAt + rows[t];
    int x1 = xAt + rows[t + 1];
    for (int i = 0; i < n; i++) {
      y[yAt + i] += w0 * x[x0 + i] + w1 * x[x1 + i];
    }
  }

  @Override
  public void addRow(float weight, float[] x, int xAt, float[] y, int yAt, int n) {
    for (int i = 0; i < n; i++) {
      y[yAt + i] += weight * x[xAt + i];
    }
  }

  @Override
  public void sumNineRows(
      float[] w,
      int wAt,
      float[] x,
      int[] rows,
      float bias,
      float low,
      float high,
      float[] y,
      int yAt,
      int n) {
    Arrays.fill(y, yAt, yAt + n, 0f);
    addFourRows(w, wAt, x, 0, rows, 0, y, yAt, n);
    addFourRows(w, wAt, x, 0, rows, 4, y, yAt, n);

    addRow(w[wAt + 8], x, rows[8], y, yAt, n);
    // No sum that began at zero is a negative zero, so neither need the bias be.
    PortableRows.clampInPlace(y, yAt, yAt + n, bias + 0f, low, high);
  }

  @Override
  public void maxRow(float[] x, int xAt, float[] y, int yAt, int n) {
    for (int i = 0; i < n; i++) {
      y[yAt + i] = x[xAt + i] > y[yAt + i] ? x[xAt + i] : y[yAt + i];
    }
  }

  @Override
  public void takeEveryOther(
      float[] x, int xAt, int xStep, float[] y, int yAt, int yStep, int n, int rows) {
    for (int row = 0; row < rows; row++) {
      for (int i = 0, from = xAt + row * xStep, to = yAt + row * yStep; i < n; i++) {
        y[to + i] = x[from + 2 * i];
      }
    }
  }
}
