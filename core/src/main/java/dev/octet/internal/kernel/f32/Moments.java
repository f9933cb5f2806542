package dev.octet.internal.kernel.f32;

/**
 * The mean and the variance of rows, in the orders that ONNX Runtime's normalizations use.
 *
 * <p>Each is a chain along its row, so several rows advance together to hide the latency. Results
 * go to {@code out}: a row's mean at twice its number, and its variance after that.
 */
public final class Moments {
  /** The rows that one call takes. */
  public static final int ROWS = 4;

  private Moments() {}

  /** Welford's running update, for {@code rows} adjacent rows of {@code n} values. */
  public static void running(float[] x, int at, int rows, int n, float[] out) {
    int at1 = at + Math.min(1, rows - 1) * n;
    int at2 = at + Math.min(2, rows - 1) * n;
    int at3 = at + Math.min(3, rows - 1) * n;
    float mean0 = 0f;
    float mean1 = 0f;
    float mean2 = 0f;
    float mean3 = 0f;
    float spread0 = 0f;
    float spread1 = 0f;
    float spread2 = 0f;
    float spread3 = 0f;
    for (int j = 0; j < n; j++) {
      float seen = j + 1;
      float d0 = x[at + j] - mean0;
      float d1 = x[at1 + j] - mean1;
      float d2 = x[at2 + j] - mean2;
      float d3 = x[at3 + j] - mean3;
      mean0 += d0 / seen;
      mean1 += d1 / seen;
      mean2 += d2 / seen;
      mean3 += d3 / seen;
      spread0 += d0 * (x[at + j] - mean0);
      spread1 += d1 * (x[at1 + j] - mean1);
      spread2 += d2 * (x[at2 + j] - mean2);
      spread3 += d3 * (x[at3 + j] - mean3);
    }
    put(out, 0, mean0, spread0 / n);
    put(out, 1, mean1, spread1 / n);
    put(out, 2, mean2, spread2 / n);
    put(out, 3, mean3, spread3 / n);
  }

  /**
   * Plain sums of the values and of their squares.
   *
   * @param centred false to take the mean as zero, as root-mean-square normalization does
   */
  public static void summed(float[] x, int at, int rows, int n, boolean centred, float[] out) {
    for (int row = 0; row < rows; row += 2) {
      int upper = at + row * n;
      int lower = row + 1 < rows ? upper + n : upper;
      float sum0 = 0f;
      float sum1 = 0f;
      float squares0 = 0f;
      float squares1 = 0f;
      for (int j = 0; j < n; j++) {
        sum0 += x[upper + j];
        sum1 += x[lower + j];
        squares0 += x[upper + j] * x[upper + j];
        squares1 += x[lower + j] * x[lower + j];
      }
      float mean0 = centred ? sum0 / n : 0f;
      float mean1 = centred ? sum1 / n : 0f;
      put(out, row, mean0, squares0 / n - mean0 * mean0);
      put(out, row + 1, mean1, squares1 / n - mean1 * mean1);
    }
  }

  /**
   * Sums into four lanes, then {@code (l0 + l2) + (l1 + l3)}, then the values that are left over.
   */
  public static float sumInFourLanes(float[] x, int at, int n) {
    float l0 = 0f;
    float l1 = 0f;
    float l2 = 0f;
    float l3 = 0f;
    int i = 0;
    for (; i < n - 3; i += 4) {
      l0 += x[at + i];
      l1 += x[at + i + 1];
      l2 += x[at + i + 2];
      l3 += x[at + i + 3];
    }
    float sum = (l0 + l2) + (l1 + l3);
    for (; i < n; i++) {
      sum += x[at + i];
    }
    return sum;
  }

  private static void put(float[] out, int row, float mean, float variance) {
    out[2 * row] = mean;
    out[2 * row + 1] = variance;
  }
}
