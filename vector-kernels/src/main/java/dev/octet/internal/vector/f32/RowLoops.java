package dev.octet.internal.vector.f32;

import static dev.octet.internal.kernel.micro.FloatBits.NEGATIVE_FIRST;
import static dev.octet.internal.kernel.micro.FloatBits.NEGATIVE_LAST;
import static dev.octet.internal.kernel.micro.FloatBits.POSITIVE_LAST;
import static dev.octet.internal.vector.Species.FLOAT;
import static dev.octet.internal.vector.Species.FLOATS;
import static dev.octet.internal.vector.Species.INT;
import static dev.octet.internal.vector.Species.INTS;
import static dev.octet.internal.vector.Species.LANES;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.LT;
import static jdk.incubator.vector.VectorOperators.MAX;
import static jdk.incubator.vector.VectorOperators.MIN;
import static jdk.incubator.vector.VectorOperators.XOR;

import dev.octet.internal.kernel.f32.Moments;
import dev.octet.internal.kernel.micro.FloatBits;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/** The loops of {@link VectorRows}, on whole vectors. */
final class RowLoops {
  private RowLoops() {}

  static void add(float[] a, int aAt, float[] b, int bAt, float[] y, int yAt, int n) {
    if (KernelWarmUp.isEmpty(n)) {
      return;
    }
    for (int i = 0; i < n; i += LANES) {
      FloatVector left = FLOAT.cast(FLOATS.fromArray(a, aAt + i));
      FLOAT.cast(left.add(FLOAT.cast(FLOATS.fromArray(b, bAt + i)))).intoArray(y, yAt + i);
    }
  }

  static void multiply(float[] a, int aAt, float[] b, int bAt, float[] y, int yAt, int n) {
    if (KernelWarmUp.isEmpty(n)) {
      return;
    }
    for (int i = 0; i < n; i += LANES) {
      FloatVector left = FLOAT.cast(FLOATS.fromArray(a, aAt + i));
      FLOAT.cast(left.mul(FLOAT.cast(FLOATS.fromArray(b, bAt + i)))).intoArray(y, yAt + i);
    }
  }

  static void rotate(
      float[] x,
      int xAt,
      float[] cosines,
      float[] sines,
      int first,
      int second,
      float[] y,
      int yAt,
      int half,
      int n) {
    if (KernelWarmUp.isEmpty(n)) {
      return;
    }
    for (int i = 0; i < n; i += LANES) {
      FloatVector a = FLOAT.cast(FLOATS.fromArray(x, xAt + i));
      FloatVector b = FLOAT.cast(FLOATS.fromArray(x, xAt + half + i));
      FloatVector along = FLOAT.cast(a.mul(FLOAT.cast(FLOATS.fromArray(cosines, first + i))));
      FloatVector across = FLOAT.cast(b.mul(FLOAT.cast(FLOATS.fromArray(sines, first + i))));
      FLOAT.cast(along.sub(across)).intoArray(y, yAt + i);
      along = FLOAT.cast(b.mul(FLOAT.cast(FLOATS.fromArray(cosines, second + i))));
      across = FLOAT.cast(a.mul(FLOAT.cast(FLOATS.fromArray(sines, second + i))));
      FLOAT.cast(along.add(across)).intoArray(y, yAt + half + i);
    }
  }

  /** Takes four vectors, none of which starts beyond {@code last}. */
  static void weighRows(
      float[] weights,
      int weightsAt,
      float[] x,
      int xAt,
      int rowStep,
      int rows,
      float[] y,
      int yAt,
      int last) {
    if (KernelWarmUp.isEmpty(rows)) {
      return;
    }
    int second = Math.min(LANES, last);
    int third = Math.min(2 * LANES, last);
    int fourth = Math.min(3 * LANES, last);
    FloatVector s0 = FLOAT.cast(FloatVector.zero(FLOATS));
    FloatVector s1 = s0;
    FloatVector s2 = s0;
    FloatVector s3 = s0;
    for (int row = 0, at = xAt; row < rows; row++, at += rowStep) {
      FloatVector weight = FLOAT.cast(FloatVector.broadcast(FLOATS, weights[weightsAt + row]));
      s0 = weight.fma(FLOAT.cast(FLOATS.fromArray(x, at)), s0);
      s1 = weight.fma(FLOAT.cast(FLOATS.fromArray(x, at + second)), s1);
      s2 = weight.fma(FLOAT.cast(FLOATS.fromArray(x, at + third)), s2);
      s3 = weight.fma(FLOAT.cast(FLOATS.fromArray(x, at + fourth)), s3);
    }
    FLOAT.cast(s0).intoArray(y, yAt);
    FLOAT.cast(s1).intoArray(y, yAt + second);
    FLOAT.cast(s2).intoArray(y, yAt + third);
    FLOAT.cast(s3).intoArray(y, yAt + fourth);
  }

  static void scale(float[] x, int xAt, float scale, float shift, float[] y, int yAt, int n) {
    if (KernelWarmUp.isEmpty(n)) {
      return;
    }
    for (int i = 0; i < n; i += LANES) {
      FloatVector scaled = FLOAT.cast(FLOAT.cast(FLOATS.fromArray(x, xAt + i)).mul(scale));
      FLOAT.cast(scaled.add(shift)).intoArray(y, yAt + i);
    }
  }

  static void normalize(
      float[] x,
      int xAt,
      float mean,
      float deviation,
      float[] gain,
      int gainAt,
      float[] y,
      int yAt,
      int n) {
    if (KernelWarmUp.isEmpty(n)) {
      return;
    }
    for (int i = 0; i < n; i += LANES) {
      FloatVector v = FLOAT.cast(FLOAT.cast(FLOATS.fromArray(x, xAt + i)).sub(mean));
      v = FLOAT.cast(v.div(deviation));
      FLOAT.cast(v.mul(FLOAT.cast(FLOATS.fromArray(gain, gainAt + i)))).intoArray(y, yAt + i);
    }
  }

  static void clamp(
      float[] x,
      int xAt,
      float shift,
      float low,
      float high,
      float[] y,
      int yAt,
      int from,
      int to) {
    if (KernelWarmUp.isEmpty(to - from)) {
      return;
    }
    for (int i = from; i < to; i += LANES) {
      FloatVector v = FLOAT.cast(FLOAT.cast(FLOATS.fromArray(x, xAt + i)).add(shift));
      v = FLOAT.cast(v.blend(low, v.compare(LT, low)));
      FLOAT.cast(v.blend(high, v.compare(GT, high))).intoArray(y, yAt + i);
    }
  }

  static void clampSum(
      float[] x,
      int xAt,
      float shift,
      float[] b,
      int bAt,
      float low,
      float high,
      float[] y,
      int yAt,
      int from,
      int to) {
    if (KernelWarmUp.isEmpty(to - from)) {
      return;
    }
    for (int i = from; i < to; i += LANES) {
      FloatVector v = FLOAT.cast(FLOAT.cast(FLOATS.fromArray(x, xAt + i)).add(shift));
      v = FLOAT.cast(v.add(FLOAT.cast(FLOATS.fromArray(b, bAt + i))));
      v = FLOAT.cast(v.blend(low, v.compare(LT, low)));
      FLOAT.cast(v.blend(high, v.compare(GT, high))).intoArray(y, yAt + i);
    }
  }

  /** Stores {@code (x + shift) + b} between zero and a bound, as {@link FloatBits} explains. */
  static void rectify(
      float[] x,
      int xAt,
      float shift,
      float[] b,
      int bAt,
      int bMask,
      float high,
      float[] y,
      int yAt,
      int from,
      int to) {
    if (KernelWarmUp.isEmpty(to - from)) {
      return;
    }

    int greatest = Float.floatToRawIntBits(high) + POSITIVE_LAST;
    for (int i = from; i < to; i += LANES) {
      FloatVector v = FLOAT.cast(FLOAT.cast(FLOATS.fromArray(x, xAt + i)).add(shift));
      v = FLOAT.cast(v.add(FLOAT.cast(FLOATS.fromArray(b, bAt + (i & bMask)))));
      IntVector bits = INT.cast(INT.cast(v.reinterpretAsInts()).add(POSITIVE_LAST));
      bits = INT.cast(INT.cast(bits.min(greatest)).add(NEGATIVE_LAST - POSITIVE_LAST));
      bits = INT.cast(INT.cast(bits.min(NEGATIVE_FIRST)).sub(NEGATIVE_LAST));
      FLOAT.cast(FLOAT.cast(bits.reinterpretAsFloats()).add(0f)).intoArray(y, yAt + i);
    }
  }

  static void runningMoments(float[] columns, int count, int seen, float[] state) {
    if (KernelWarmUp.isEmpty(count)) {
      return;
    }
    for (int j = 0; j < count; j++) {
      float divisor = seen + j + 1;
      for (int i = 0; i < Moments.ROWS; i += LANES) {
        FloatVector x = FLOAT.cast(FLOATS.fromArray(columns, j * Moments.ROWS + i));
        FloatVector before = FLOAT.cast(FLOATS.fromArray(state, i));
        FloatVector distance = FLOAT.cast(x.sub(before));
        FloatVector mean = FLOAT.cast(before.add(distance.div(divisor)));
        mean.intoArray(state, i);
        FloatVector squares = FLOAT.cast(FLOATS.fromArray(state, Moments.ROWS + i));
        FLOAT.cast(squares.add(distance.mul(x.sub(mean)))).intoArray(state, Moments.ROWS + i);
      }
    }
  }

  static float max(float[] x, int xAt, int n) {
    if (KernelWarmUp.isEmpty(n)) {
      return Float.NEGATIVE_INFINITY;
    }
    // Ints in the floats' order, shifted so that every NaN lies below minus infinity.
    IntVector max = INT.cast(IntVector.broadcast(INTS, ~0x7F80_0000 + POSITIVE_LAST));
    for (int i = 0; i < n; i += LANES) {
      FloatVector v = FLOAT.cast(FLOATS.fromArray(x, xAt + Math.min(i, n - LANES)));
      IntVector bits = INT.cast(v.reinterpretAsInts());
      IntVector sign = INT.cast(bits.lanewise(ASHR, Integer.SIZE - 1));
      IntVector ranks = INT.cast(bits.lanewise(XOR, sign.lanewise(LSHR, 1)));
      max = INT.cast(INT.cast(ranks.add(POSITIVE_LAST)).max(max));
    }
    int rank = INT.cast(max).reduceLanes(MAX) - POSITIVE_LAST;
    return Float.intBitsToFloat(rank ^ rank >> (Integer.SIZE - 1) >>> 1);
  }

  /** Stores the sum of vectors that lie {@code step} apart, unless there are none. */
  static void sumEvery(float[] x, int xAt, int count, int step, float[] sums, int sumAt) {
    if (KernelWarmUp.isEmpty(count)) {
      return;
    }
    FloatVector sum = FLOAT.cast(FloatVector.zero(FLOATS));
    for (int i = 0; i < count; i++) {
      sum = FLOAT.cast(FLOAT.cast(FLOATS.fromArray(x, xAt + i * step)).add(sum));
    }
    FLOAT.cast(sum).intoArray(sums, sumAt);
  }

  /** Returns the least value's rank among ints above the greatest's. */
  static long range(float[] x, int xAt, int n) {
    if (KernelWarmUp.isEmpty(n)) {
      return 0;
    }
    IntVector least = INT.cast(IntVector.broadcast(INTS, Integer.MAX_VALUE));
    IntVector greatest = INT.cast(IntVector.broadcast(INTS, Integer.MIN_VALUE));
    for (int i = 0; i < n; i += LANES) {
      IntVector bits =
          INT.cast(
              FLOAT.cast(FLOATS.fromArray(x, xAt + Math.min(i, n - LANES))).reinterpretAsInts());
      IntVector sign = INT.cast(bits.lanewise(ASHR, Integer.SIZE - 1));
      IntVector rank = INT.cast(bits.lanewise(XOR, sign.lanewise(LSHR, 1)));
      least = INT.cast(rank.min(least));
      greatest = INT.cast(rank.max(greatest));
    }
    return (long) INT.cast(least).reduceLanes(MIN) << Integer.SIZE
        | Integer.toUnsignedLong(INT.cast(greatest).reduceLanes(MAX));
  }
}
