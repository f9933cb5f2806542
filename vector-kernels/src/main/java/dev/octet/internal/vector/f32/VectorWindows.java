package dev.octet.internal.vector.f32;

import static dev.octet.internal.vector.Species.LANES;
import static dev.octet.internal.vector.Species.whole;

import dev.octet.internal.kernel.f32.PortableWindows;
import dev.octet.internal.kernel.f32.WindowKernels;

/** Sums and maxima across rows, on whole vectors. */
final class VectorWindows implements WindowKernels {
  private static final WindowKernels TAIL = new PortableWindows();

  @Override
  public void addFourRows(
      float[] w, int wAt, float[] x, int xAt, int[] rows, int t, float[] y, int yAt, int n) {
    int whole = whole(n);
    WindowLoops.addFourRows(w, wAt, x, xAt, rows, t, y, yAt, whole);

    if (whole < n) {
      TAIL.addFourRows(w, wAt, x, xAt + whole, rows, t, y, yAt + whole, n - whole);
    }
  }

  @Override
  public void addTwoRows(
      float[] w, int wAt, float[] x, int xAt, int[] rows, int t, float[] y, int yAt, int n) {
    int whole = whole(n);
    WindowLoops.addTwoRows(w, wAt, x, xAt, rows, t, y, yAt, whole);

    TAIL.addTwoRows(w, wAt, x, xAt + whole, rows, t, y, yAt + whole, n - whole);
  }

  @Override
  public void addRow(float weight, float[] x, int xAt, float[] y, int yAt, int n) {
    int whole = whole(n);
    WindowLoops.addRow(weight, x, xAt, y, yAt, whole);

    TAIL.addRow(weight, x, xAt + whole, y, yAt + whole, n - whole);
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
    if (n < LANES) {
      TAIL.sumNineRows(w, wAt, x, rows, bias, low, high, y, yAt, n);
      return;
    }
    WindowLoops.sumNineRows(w, wAt, x, rows, bias, low, high, y, yAt, 0, whole(n));
    if (whole(n) < n) {
      WindowLoops.sumNineRows(w, wAt, x, rows, bias, low, high, y, yAt, n - LANES, n);
    }
  }

  @Override
  public void maxRow(float[] x, int xAt, float[] y, int yAt, int n) {
    int whole = whole(n);
    WindowLoops.maxRow(x, xAt, y, yAt, whole);

    if (whole == 0) {
      TAIL.maxRow(x, xAt, y, yAt, n);
    } else if (whole < n) {
      // Taking a maximum twice changes nothing, so the last vector may overlap.
      WindowLoops.maxRow(x, xAt + n - LANES, y, yAt + n - LANES, LANES);
    }
  }

  @Override
  public void takeEveryOther(
      float[] x, int xAt, int xStep, float[] y, int yAt, int yStep, int n, int rows) {
    if (xAt + (rows - 1) * xStep > x.length - 2 * (n + LANES)) {
      TAIL.takeEveryOther(x, xAt, xStep, y, yAt, yStep, n, rows);
      return;
    }
    WindowLoops.takeEveryOther(x, xAt, xStep, y, yAt, yStep, n, rows);
  }
}
