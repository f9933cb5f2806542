package dev.octet.internal.vector.f32;

import static dev.octet.internal.vector.f32.FloatLanes.LANES;
import static dev.octet.internal.vector.f32.FloatLanes.SPECIES;
import static dev.octet.internal.vector.f32.FloatLanes.whole;
import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LT;

import dev.octet.internal.kernel.f32.PortableWindows;
import dev.octet.internal.kernel.f32.WindowKernels;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorShuffle;

/** Sums and maxima across rows, on whole vectors. */
final class VectorWindows implements WindowKernels {
  private static final WindowKernels TAIL = new PortableWindows();
  private static final VectorShuffle<Float> EVEN_LANES =
      VectorShuffle.fromOp(SPECIES, lane -> 2 * lane % LANES);
  private static final FloatVector LANE_NUMBERS = FloatVector.zero(SPECIES).addIndex(1);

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
    int whole = whole(n);
    for (int i = 0; i < whole; i += LANES) {
      FloatVector.fromArray(SPECIES, x, x0 + i)
          .mul(w0)
          .add(FloatVector.fromArray(SPECIES, x, x1 + i).mul(w1))
          .add(FloatVector.fromArray(SPECIES, x, x2 + i).mul(w2))
          .add(FloatVector.fromArray(SPECIES, x, x3 + i).mul(w3))
          .add(FloatVector.fromArray(SPECIES, y, yAt + i))
          .intoArray(y, yAt + i);
    }
    if (whole < n) {
      TAIL.addFourRows(w, wAt, x, xAt + whole, rows, t, y, yAt + whole, n - whole);
    }
  }

  @Override
  public void addTwoRows(
      float[] w, int wAt, float[] x, int xAt, int[] rows, int t, float[] y, int yAt, int n) {
    float w0 = w[wAt + t];
    float w1 = w[wAt + t + 1];
    int x0 = xAt + rows[t];
    int x1 = xAt + rows[t + 1];
    int whole = whole(n);
    for (int i = 0; i < whole; i += LANES) {
      FloatVector.fromArray(SPECIES, x, x0 + i)
          .mul(w0)
          .add(FloatVector.fromArray(SPECIES, x, x1 + i).mul(w1))
          .add(FloatVector.fromArray(SPECIES, y, yAt + i))
          .intoArray(y, yAt + i);
    }
    TAIL.addTwoRows(w, wAt, x, xAt + whole, rows, t, y, yAt + whole, n - whole);
  }

  @Override
  public void addRow(float weight, float[] x, int xAt, float[] y, int yAt, int n) {
    int whole = whole(n);
    for (int i = 0; i < whole; i += LANES) {
      FloatVector.fromArray(SPECIES, x, xAt + i)
          .mul(weight)
          .add(FloatVector.fromArray(SPECIES, y, yAt + i))
          .intoArray(y, yAt + i);
    }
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
    // Adding the initial zero to the bias instead of to each sum gives the same sign of zero.
    float shift = bias + 0f;
    float w0 = w[wAt];
    float w1 = w[wAt + 1];
    float w2 = w[wAt + 2];
    float w3 = w[wAt + 3];
    float w4 = w[wAt + 4];
    float w5 = w[wAt + 5];
    float w6 = w[wAt + 6];
    float w7 = w[wAt + 7];
    float w8 = w[wAt + 8];
    int x0 = rows[0];
    int x1 = rows[1];
    int x2 = rows[2];
    int x3 = rows[3];
    int x4 = rows[4];
    int x5 = rows[5];
    int x6 = rows[6];
    int x7 = rows[7];
    int x8 = rows[8];
    for (int step = 0; step < n; step += LANES) {
      int i = Math.min(step, n - LANES);
      FloatVector upper =
          FloatVector.fromArray(SPECIES, x, x0 + i)
              .mul(w0)
              .add(FloatVector.fromArray(SPECIES, x, x1 + i).mul(w1))
              .add(FloatVector.fromArray(SPECIES, x, x2 + i).mul(w2))
              .add(FloatVector.fromArray(SPECIES, x, x3 + i).mul(w3));
      FloatVector lower =
          FloatVector.fromArray(SPECIES, x, x4 + i)
              .mul(w4)
              .add(FloatVector.fromArray(SPECIES, x, x5 + i).mul(w5))
              .add(FloatVector.fromArray(SPECIES, x, x6 + i).mul(w6))
              .add(FloatVector.fromArray(SPECIES, x, x7 + i).mul(w7));
      FloatVector v =
          upper.add(lower).add(FloatVector.fromArray(SPECIES, x, x8 + i).mul(w8)).add(shift);
      v = v.blend(low, v.compare(LT, low));
      v.blend(high, v.compare(GT, high)).intoArray(y, yAt + i);
    }
  }

  @Override
  public void maxRow(float[] x, int xAt, float[] y, int yAt, int n) {
    int whole = whole(n);
    for (int i = 0; i < whole; i += LANES) {
      FloatVector v = FloatVector.fromArray(SPECIES, x, xAt + i);
      FloatVector max = FloatVector.fromArray(SPECIES, y, yAt + i);
      max.blend(v, v.compare(GT, max)).intoArray(y, yAt + i);
    }
    TAIL.maxRow(x, xAt + whole, y, yAt + whole, n - whole);
  }

  @Override
  public void takeEveryOther(
      float[] x, int xAt, int xStep, float[] y, int yAt, int yStep, int n, int rows) {
    if (xAt + (rows - 1) * xStep > x.length - 2 * (n + LANES)) {
      TAIL.takeEveryOther(x, xAt, xStep, y, yAt, yStep, n, rows);
      return;
    }
    VectorMask<Float> upperHalf = LANE_NUMBERS.compare(GT, (LANES - 1) / 2f);
    // One loop for all rows: entering an inner loop would cost more than a short row does.
    for (int left = rows, i = 0, from = xAt, to = yAt; left > 0; ) {
      FloatVector first = FloatVector.fromArray(SPECIES, x, from + 2 * i).rearrange(EVEN_LANES);
      FloatVector second =
          FloatVector.fromArray(SPECIES, x, from + 2 * i + LANES).rearrange(EVEN_LANES);
      first.blend(second, upperHalf).intoArray(y, to + i);
      i += LANES;
      if (i >= n) {
        i = 0;
        from += xStep;
        to += yStep;
        left--;
      }
    }
  }
}
