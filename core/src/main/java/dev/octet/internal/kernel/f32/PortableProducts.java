package dev.octet.internal.kernel.f32;

import java.util.Arrays;

/**
 * Matrix tiles as loops that the JIT vectorizes by itself.
 *
 * <p>It does so only when all indices in a loop differ by constants, so a few panel rows at a time
 * are first copied to a fixed place behind the sums.
 */
final class PortableProducts implements ProductKernels {
  private static final int WIDTH = MAX_COLUMNS;
  private static final int TERMS = 4;
  private static final int STAGE = STRIP_ROWS * SUM_STRIDE;
  private static final ThreadLocal<float[][]> CHAINS =
      ThreadLocal.withInitial(() -> new float[STRIP_ROWS][WIDTH]);

  @Override
  public int panelWidth() {
    return WIDTH;
  }

  @Override
  public void packRow(float[] x, int xAt, float[] panels, int panelAt, int panelStride, int n) {
    for (int i = 0, at = panelAt; i < n; i += WIDTH, at += panelStride) {
      System.arraycopy(x, xAt + i, panels, at, Math.min(WIDTH, n - i));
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
      float[] sums) {
    float[][] chains = CHAINS.get();
    for (int row = 0; row < rows; row++) {
      Arrays.fill(chains[row], 0, columns, 0f);
    }
    int k = from;
    for (; k + TERMS <= to; k += TERMS) {
      System.arraycopy(panels, panelAt + (k - from) * WIDTH, sums, STAGE, TERMS * WIDTH);
      for (int row = 0; row < rows; row++) {
        addFourTerms(left, row * LEFT_STRIDE + k, sums, chains[row], columns);
      }
    }
    for (; k < to; k++) {
      System.arraycopy(panels, panelAt + (k - from) * WIDTH, sums, STAGE, columns);
      for (int row = 0; row < rows; row++) {
        addTerm(left[row * LEFT_STRIDE + k], sums, chains[row], columns);
      }
    }
    for (int row = 0; row < rows; row++) {
      addChain(chains[row], alpha, first, sums, row * SUM_STRIDE, columns);
    }
  }

  private static void addFourTerms(float[] left, int at, float[] staged, float[] chain, int n) {
    float a0 = left[at];
    float a1 = left[at + 1];
    float a2 = left[at + 2];
    float a3 = left[at + 3];
    for (int j = 0; j < n; j++) {
      float t = Math.fma(a0, staged[STAGE + j], chain[j]);
      t = Math.fma(a1, staged[STAGE + WIDTH + j], t);
      t = Math.fma(a2, staged[STAGE + 2 * WIDTH + j], t);
      chain[j] = Math.fma(a3, staged[STAGE + 3 * WIDTH + j], t);
    }
  }

  private static void addTerm(float a, float[] staged, float[] chain, int n) {
    for (int j = 0; j < n; j++) {
      chain[j] = Math.fma(a, staged[STAGE + j], chain[j]);
    }
  }

  private static void addChain(
      float[] chain, float alpha, boolean first, float[] sums, int at, int n) {
    for (int j = 0; j < n; j++) {
      sums[at + j] = first ? chain[j] * alpha : Math.fma(chain[j], alpha, sums[at + j]);
    }
  }
}
