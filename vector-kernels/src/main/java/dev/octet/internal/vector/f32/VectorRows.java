package dev.octet.internal.vector.f32;

import static dev.octet.internal.vector.f32.FloatLanes.LANES;
import static dev.octet.internal.vector.f32.FloatLanes.SPECIES;
import static dev.octet.internal.vector.f32.FloatLanes.whole;
import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LT;
import static jdk.incubator.vector.VectorOperators.MAX;

import dev.octet.internal.kernel.f32.Moments;
import dev.octet.internal.kernel.f32.PortableRows;
import dev.octet.internal.kernel.f32.RowKernels;
import jdk.incubator.vector.FloatVector;

/** Row arithmetic on whole vectors. */
final class VectorRows implements RowKernels {
  private static final RowKernels TAIL = new PortableRows();

  @Override
  public void add(float[] a, int aAt, float[] b, int bAt, float[] y, int yAt, int n) {
    int whole = whole(n);
    for (int i = 0; i < whole; i += LANES) {
      FloatVector.fromArray(SPECIES, a, aAt + i)
          .add(FloatVector.fromArray(SPECIES, b, bAt + i))
          .intoArray(y, yAt + i);
    }
    TAIL.add(a, aAt + whole, b, bAt + whole, y, yAt + whole, n - whole);
  }

  @Override
  public void multiply(float[] a, int aAt, float[] b, int bAt, float[] y, int yAt, int n) {
    int whole = whole(n);
    for (int i = 0; i < whole; i += LANES) {
      FloatVector.fromArray(SPECIES, a, aAt + i)
          .mul(FloatVector.fromArray(SPECIES, b, bAt + i))
          .intoArray(y, yAt + i);
    }
    TAIL.multiply(a, aAt + whole, b, bAt + whole, y, yAt + whole, n - whole);
  }

  @Override
  public void scale(float[] x, int xAt, float scale, float shift, float[] y, int yAt, int n) {
    int whole = whole(n);
    for (int i = 0; i < whole; i += LANES) {
      FloatVector.fromArray(SPECIES, x, xAt + i).mul(scale).add(shift).intoArray(y, yAt + i);
    }
    TAIL.scale(x, xAt + whole, scale, shift, y, yAt + whole, n - whole);
  }

  @Override
  public void clamp(
      float[] x, int xAt, float shift, float low, float high, float[] y, int yAt, int n) {
    int end = x == y ? whole(n) : covered(n);
    for (int step = 0; step < end; step += LANES) {
      int i = Math.min(step, end - LANES);
      FloatVector v = FloatVector.fromArray(SPECIES, x, xAt + i).add(shift);
      v = v.blend(low, v.compare(LT, low));
      v.blend(high, v.compare(GT, high)).intoArray(y, yAt + i);
    }
    if (end < n) {
      TAIL.clamp(x, xAt + end, shift, low, high, y, yAt + end, n - end);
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
    int end = x == y || b == y ? whole(n) : covered(n);
    for (int step = 0; step < end; step += LANES) {
      int i = Math.min(step, end - LANES);
      FloatVector v =
          FloatVector.fromArray(SPECIES, x, xAt + i)
              .add(shift)
              .add(FloatVector.fromArray(SPECIES, b, bAt + i));
      v = v.blend(low, v.compare(LT, low));
      v.blend(high, v.compare(GT, high)).intoArray(y, yAt + i);
    }
    if (end < n) {
      TAIL.clampSum(x, xAt + end, shift, b, bAt + end, low, high, y, yAt + end, n - end);
    }
  }

  /** Out of place, a last vector may overlap the one before it, which spares the plain loop. */
  private static int covered(int n) {
    return n < LANES ? 0 : n;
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
    int whole = whole(n);
    for (int i = 0; i < whole; i += LANES) {
      FloatVector.fromArray(SPECIES, x, xAt + i)
          .sub(mean)
          .div(deviation)
          .mul(FloatVector.fromArray(SPECIES, gain, gainAt + i))
          .intoArray(y, yAt + i);
    }
    TAIL.normalize(
        x, xAt + whole, mean, deviation, gain, gainAt + whole, y, yAt + whole, n - whole);
  }

  @Override
  public void runningMoments(float[] columns, int count, int seen, int rows, float[] state) {
    for (int j = 0; j < count; j++) {
      float divisor = seen + j + 1;
      for (int i = 0; i < Moments.ROWS; i += LANES) {
        FloatVector x = FloatVector.fromArray(SPECIES, columns, j * Moments.ROWS + i);
        FloatVector before = FloatVector.fromArray(SPECIES, state, i);
        FloatVector distance = x.sub(before);
        FloatVector mean = before.add(distance.div(divisor));
        mean.intoArray(state, i);
        FloatVector.fromArray(SPECIES, state, Moments.ROWS + i)
            .add(distance.mul(x.sub(mean)))
            .intoArray(state, Moments.ROWS + i);
      }
    }
  }

  @Override
  public float max(float[] x, int xAt, int n) {
    if (n < LANES) {
      return TAIL.max(x, xAt, n);
    }
    FloatVector max = FloatVector.broadcast(SPECIES, Float.NEGATIVE_INFINITY);
    for (int i = 0; i < n; i += LANES) {
      FloatVector v = FloatVector.fromArray(SPECIES, x, xAt + Math.min(i, n - LANES));
      max = max.blend(v, v.compare(GT, max));
    }
    return max.reduceLanes(MAX);
  }
}
