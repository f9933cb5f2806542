package dev.octet.internal.vector.f32;

import static dev.octet.internal.vector.Species.LANES;

import dev.octet.internal.kernel.f32.GemmKernels;
import dev.octet.internal.kernel.micro.FloatTiles;
import dev.octet.internal.vector.VectorMicroKernels;
import java.util.Arrays;

/** Covers a strip with the generated micro-kernels. */
final class VectorGemm implements GemmKernels {
  private final VectorMicroKernels kernels;
  private final int width;

  VectorGemm(VectorMicroKernels kernels) {
    this.kernels = kernels;
    width = kernels.panelVectors() * LANES;
  }

  @Override
  public int stripRows() {
    return MAX_STRIP_ROWS;
  }

  @Override
  public int panelWidth() {
    return width;
  }

  @Override
  public void packRow(float[] x, int xAt, float[] panels, int panelAt, int panelStride, int n) {
    int whole = Math.min(n + width - 1, x.length - xAt) / width;
    int pair = 2 * LANES;
    kernels
        .copy(false, 2)
        .run(x, xAt, width, pair, 0, 0, whole, width / pair, panels, panelAt, panelStride, pair);
    if (whole * width < n) {
      System.arraycopy(
          x, xAt + whole * width, panels, panelAt + whole * panelStride, n - whole * width);
    }
  }

  /** A constant width takes the range checks out of the loop. */
  @Override
  public void packColumn(float[] x, int xAt, float[] panel, int at, int n) {
    if (width == 4 * LANES) {
      for (int k = 0; k < n; k++) {
        panel[k * (4 * LANES) + at] = x[xAt + k];
      }
    } else {
      for (int k = 0; k < n; k++) {
        panel[k * (2 * LANES) + at] = x[xAt + k];
      }
    }
  }

  @Override
  public void multiply(
      float[] left,
      int from,
      int to,
      int rows,
      float[] panels,
      int panelAt,
      int panelStride,
      int columns,
      float alpha,
      boolean first,
      float[] sums,
      int sumAt) {
    boolean scales = alpha != 1f;
    // fma(t, alpha, -0f) is exactly t * alpha.
    for (int row = 0; first && scales && row < rows; row++) {
      Arrays.fill(sums, sumAt + row * SUM_STRIDE, sumAt + row * SUM_STRIDE + columns, -0f);
    }
    for (int column = 0, at = panelAt; column < columns; column += width, at += panelStride) {
      int vectors = (Math.min(width, columns - column) + LANES - 1) / LANES;
      FloatTiles.multiply(
          kernels,
          left,
          from,
          FloatTiles.BY_ROWS,
          0,
          rows,
          panels,
          at,
          to - from,
          vectors,
          sums,
          sumAt + column,
          !first || scales,
          alpha);
    }
  }
}
