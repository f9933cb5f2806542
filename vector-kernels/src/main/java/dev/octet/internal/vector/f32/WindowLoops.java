package dev.octet.internal.vector.f32;

import static dev.octet.internal.vector.Species.FLOAT;
import static dev.octet.internal.vector.Species.FLOATS;
import static dev.octet.internal.vector.Species.LANES;
import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LT;

import dev.octet.internal.kernel.warmup.KernelWarmUp;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorShuffle;

/** The loops of {@link VectorWindows}, on whole vectors. */
final class WindowLoops {
  private static final VectorShuffle<Float> EVEN_LANES =
      VectorShuffle.fromOp(FLOATS, lane -> 2 * lane % LANES);
  private static final FloatVector LANE_NUMBERS = FloatVector.zero(FLOATS).addIndex(1);

  private WindowLoops() {}

  static void addFourRows(
      float[] w, int wAt, float[] x, int xAt, int[] rows, int t, float[] y, int yAt, int n) {
    if (KernelWarmUp.isEmpty(n)) {
      return;
    }
    float w0 = w[wAt + t];
    float w1 = w[wAt + t + 1];
    float w2 = w[wAt + t + 2];
    float w3 = w[wAt + t + 3];
    int x0 = xAt + rows[t];
    int x1 = xAt + rows[t + 1];
    int x2 = xAt + rows[t + 2];
    int x3 = xAt + rows[t + 3];

    for (int i = 0; i < n; i += LANES) {
      FloatVector sum = FLOAT.cast(FLOAT.cast(FLOATS.fromArray(x, x0 + i)).mul(w0));
      sum = FLOAT.cast(sum.add(FLOAT.cast(FLOATS.fromArray(x, x1 + i)).mul(w1)));
      sum = FLOAT.cast(sum.add(FLOAT.cast(FLOATS.fromArray(x, x2 + i)).mul(w2)));
      sum = FLOAT.cast(sum.add(FLOAT.cast(FLOATS.fromArray(x, x3 + i)).mul(w3)));
      FLOAT.cast(sum.add(FLOAT.cast(FLOATS.fromArray(y, yAt + i)))).intoArray(y, yAt + i);
    }
  }

  static void addTwoRows(
      float[] w, int wAt, float[] x, int xAt, int[] rows, int t, float[] y, int yAt, int n) {
    if (KernelWarmUp.isEmpty(n)) {
      return;
    }
    float w0 = w[wAt + t];
    float w1 = w[wAt + t + 1];
    int x0 = xAt + rows[t];
    int x1 = xAt + rows[t + 1];

    for (int i = 0; i < n; i += LANES) {
      FloatVector sum = FLOAT.cast(FLOAT.cast(FLOATS.fromArray(x, x0 + i)).mul(w0));
      sum = FLOAT.cast(sum.add(FLOAT.cast(FLOATS.fromArray(x, x1 + i)).mul(w1)));
      FLOAT.cast(sum.add(FLOAT.cast(FLOATS.fromArray(y, yAt + i)))).intoArray(y, yAt + i);
    }
  }

  static void addRow(float weight, float[] x, int xAt, float[] y, int yAt, int n) {
    if (KernelWarmUp.isEmpty(n)) {
      return;
    }

    for (int i = 0; i < n; i += LANES) {
      FloatVector sum = FLOAT.cast(FLOAT.cast(FLOATS.fromArray(x, xAt + i)).mul(weight));
      FLOAT.cast(sum.add(FLOAT.cast(FLOATS.fromArray(y, yAt + i)))).intoArray(y, yAt + i);
    }
  }

  static void maxRow(float[] x, int xAt, float[] y, int yAt, int n) {
    if (KernelWarmUp.isEmpty(n)) {
      return;
    }

    for (int i = 0; i < n; i += LANES) {
      FloatVector v = FLOAT.cast(FLOATS.fromArray(x, xAt + i));
      FloatVector max = FLOAT.cast(FLOATS.fromArray(y, yAt + i));
      FLOAT.cast(max.blend(v, v.compare(GT, max))).intoArray(y, yAt + i);
    }
  }

  static void sumNineRows(
      float[] w,
      int wAt,
      float[] x,
      int[] rows,
      float bias,
      float low,
      float high,
      float[] y,
      int yAt,
      int from,
      int to) {
    if (KernelWarmUp.isEmpty(to - from)) {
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
    for (int i = from; i < to; i += LANES) {
      FloatVector upper = FLOAT.cast(FLOAT.cast(FLOATS.fromArray(x, x0 + i)).mul(w0));
      upper = FLOAT.cast(upper.add(FLOAT.cast(FLOATS.fromArray(x, x1 + i)).mul(w1)));
      upper = FLOAT.cast(upper.add(FLOAT.cast(FLOATS.fromArray(x, x2 + i)).mul(w2)));
      upper = FLOAT.cast(upper.add(FLOAT.cast(FLOATS.fromArray(x, x3 + i)).mul(w3)));
      FloatVector lower = FLOAT.cast(FLOAT.cast(FLOATS.fromArray(x, x4 + i)).mul(w4));
      lower = FLOAT.cast(lower.add(FLOAT.cast(FLOATS.fromArray(x, x5 + i)).mul(w5)));
      lower = FLOAT.cast(lower.add(FLOAT.cast(FLOATS.fromArray(x, x6 + i)).mul(w6)));
      lower = FLOAT.cast(lower.add(FLOAT.cast(FLOATS.fromArray(x, x7 + i)).mul(w7)));
      FloatVector v = FLOAT.cast(upper.add(lower));
      v = FLOAT.cast(v.add(FLOAT.cast(FLOATS.fromArray(x, x8 + i)).mul(w8)));
      v = FLOAT.cast(v.add(shift));
      v = FLOAT.cast(v.blend(low, v.compare(LT, low)));
      FLOAT.cast(v.blend(high, v.compare(GT, high))).intoArray(y, yAt + i);
    }
  }

  static void takeEveryOther(
      float[] x, int xAt, int xStep, float[] y, int yAt, int yStep, int n, int rows) {
    if (KernelWarmUp.isEmpty(rows)) {
      return;
    }
    VectorMask<Float> upperHalf = LANE_NUMBERS.compare(GT, (LANES - 1) / 2f);
    // One loop for all rows: entering an inner loop would cost more than a short row does.
    for (int left = rows, i = 0, from = xAt, to = yAt; left > 0; ) {
      FloatVector first =
          FLOAT.cast(FLOAT.cast(FLOATS.fromArray(x, from + 2 * i)).rearrange(EVEN_LANES));
      FloatVector second =
          FLOAT.cast(FLOAT.cast(FLOATS.fromArray(x, from + 2 * i + LANES)).rearrange(EVEN_LANES));
      FLOAT.cast(first.blend(second, upperHalf)).intoArray(y, to + i);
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
