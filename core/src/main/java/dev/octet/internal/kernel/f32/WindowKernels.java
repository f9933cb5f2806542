package dev.octet.internal.kernel.f32;

/**
 * Combines several rows of {@code x} into one, element by element. Row {@code t} starts at {@code
 * x[xAt + rows[t]]} and has the weight {@code w[wAt + t]}. Products are rounded before they are
 * added, as in ONNX Runtime's vector-matrix product. The output never overlaps {@code x}.
 */
public interface WindowKernels {
  /** {@code y += ((p0 + p1) + p2) + p3}, over the products of rows {@code t} to {@code t + 3}. */
  void addFourRows(
      float[] w, int wAt, float[] x, int xAt, int[] rows, int t, float[] y, int yAt, int n);

  /** {@code y += p0 + p1}, over the products of rows {@code t} and {@code t + 1}. */
  void addTwoRows(
      float[] w, int wAt, float[] x, int xAt, int[] rows, int t, float[] y, int yAt, int n);

  /** {@code y += weight * x}. */
  void addRow(float weight, float[] x, int xAt, float[] y, int yAt, int n);

  /**
   * A whole 3×3 window in one pass: from zero, adds four rows, four rows and one row as above, then
   * the bias, and clamps.
   */
  void sumNineRows(
      float[] w,
      int wAt,
      float[] x,
      int[] rows,
      float bias,
      float low,
      float high,
      float[] y,
      int yAt,
      int n);

  /** {@code y = x > y ? x : y}. */
  void maxRow(float[] x, int xAt, float[] y, int yAt, int n);

  /**
   * {@code y[i] = x[2 * i]} in each of several rows, whose starts advance by the two steps. Up to
   * {@link #OVERRUN} elements after each row's last may be overwritten.
   */
  void takeEveryOther(
      float[] x, int xAt, int xStep, float[] y, int yAt, int yStep, int n, int rows);

  /** How far {@link #takeEveryOther} may write beyond its range: the widest vector. */
  int OVERRUN = 16;
}
