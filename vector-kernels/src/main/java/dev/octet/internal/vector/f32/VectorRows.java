package dev.octet.internal.vector.f32;

import static dev.octet.internal.vector.Species.LANES;
import static dev.octet.internal.vector.Species.whole;

import dev.octet.internal.kernel.f32.PortableRows;
import dev.octet.internal.kernel.f32.RowKernels;
import dev.octet.internal.kernel.micro.FloatBits;
import dev.octet.internal.kernel.micro.PerColumn;
import java.util.Arrays;

/** Row arithmetic on whole vectors. */
final class VectorRows implements RowKernels {
  private static final RowKernels TAIL = new PortableRows();
  private static final float[] NOTHING = PerColumn.NOTHING.values();

  @Override
  public void add(float[] a, int aAt, float[] b, int bAt, float[] y, int yAt, int n) {
    int whole = whole(n);
    RowLoops.add(a, aAt, b, bAt, y, yAt, whole);

    TAIL.add(a, aAt + whole, b, bAt + whole, y, yAt + whole, n - whole);
  }

  @Override
  public void multiply(float[] a, int aAt, float[] b, int bAt, float[] y, int yAt, int n) {
    int whole = whole(n);
    RowLoops.multiply(a, aAt, b, bAt, y, yAt, whole);

    TAIL.multiply(a, aAt + whole, b, bAt + whole, y, yAt + whole, n - whole);
  }

  @Override
  public void rotate(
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
    int whole = whole(n);
    RowLoops.rotate(x, xAt, cosines, sines, first, second, y, yAt, half, whole);
    TAIL.rotate(
        x,
        xAt + whole,
        cosines,
        sines,
        first + whole,
        second + whole,
        y,
        yAt + whole,
        half,
        n - whole);
  }

  @Override
  public void weighRows(
      float[] weights,
      int weightsAt,
      float[] x,
      int xAt,
      int rowStep,
      int rows,
      float[] y,
      int yAt,
      int n) {
    if (n < LANES || rows == 0) {
      TAIL.weighRows(weights, weightsAt, x, xAt, rowStep, rows, y, yAt, n);
      return;
    }
    // Where vectors overlap, they compute the same.
    for (int i = 0; i < n; i += 4 * LANES) {
      int first = Math.max(0, Math.min(i, n - 4 * LANES));
      RowLoops.weighRows(
          weights, weightsAt, x, xAt + first, rowStep, rows, y, yAt + first, n - first - LANES);
    }
  }

  @Override
  public void chainByLanes(
      float[] query, int queryAt, float[] x, int xAt, int rowStep, int rows, int n, float[] lanes) {
    Arrays.fill(lanes, 0, rows * DOT_LANES, 0f);
    int done = 0;
    for (; done + DotLoops.RUN <= n; done += DotLoops.RUN) {
      for (int lane = 0; lane < DOT_LANES; lane += DotLoops.LANES) {
        DotLoops.chain(
            query, queryAt + done + lane, x, xAt + done + lane, rowStep, rows, lanes, lane);
      }
    }
    PortableRows.continueChains(
        query, queryAt + done, x, xAt + done, rowStep, rows, n - done, lanes);
  }

  @Override
  public void scale(float[] x, int xAt, float scale, float shift, float[] y, int yAt, int n) {
    int whole = whole(n);
    RowLoops.scale(x, xAt, scale, shift, y, yAt, whole);

    TAIL.scale(x, xAt + whole, scale, shift, y, yAt + whole, n - whole);
  }

  @Override
  public void clamp(
      float[] x, int xAt, float shift, float low, float high, float[] y, int yAt, int n) {
    int end = whole(n);
    clampVectors(x, xAt, shift, NOTHING, 0, low, high, y, yAt, 0, end);
    if (end < n && end > 0 && x != y) {
      // Out of place, a last vector may overlap the one before it.
      clampVectors(x, xAt, shift, NOTHING, 0, low, high, y, yAt, n - LANES, n);
    } else if (end < n) {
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
    int end = whole(n);
    clampVectors(x, xAt, shift, b, bAt, low, high, y, yAt, 0, end);
    if (end < n && end > 0 && x != y && b != y) {
      // Out of place, a last vector may overlap the one before it.
      clampVectors(x, xAt, shift, b, bAt, low, high, y, yAt, n - LANES, n);
    } else if (end < n) {
      TAIL.clampSum(x, xAt + end, shift, b, bAt + end, low, high, y, yAt + end, n - end);
    }
  }

  private static void clampVectors(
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
    if (FloatBits.rectifies(shift, low, high)) {
      RowLoops.rectify(x, xAt, shift, b, bAt, b == NOTHING ? 0 : -1, high, y, yAt, from, to);
    } else if (b == NOTHING) {
      RowLoops.clamp(x, xAt, shift, low, high, y, yAt, from, to);
    } else {
      RowLoops.clampSum(x, xAt, shift, b, bAt, low, high, y, yAt, from, to);
    }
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
    RowLoops.normalize(x, xAt, mean, deviation, gain, gainAt, y, yAt, whole);

    TAIL.normalize(
        x, xAt + whole, mean, deviation, gain, gainAt + whole, y, yAt + whole, n - whole);
  }

  @Override
  public void runningMoments(float[] columns, int count, int seen, int rows, float[] state) {
    RowLoops.runningMoments(columns, count, seen, state);
  }

  @Override
  public float max(float[] x, int xAt, int n) {
    return n < LANES ? TAIL.max(x, xAt, n) : RowLoops.max(x, xAt, n);
  }

  @Override
  public void sumByLanes(float[] x, int xAt, int n, int lanes, float[] sums) {
    if (lanes < LANES) {
      TAIL.sumByLanes(x, xAt, n, lanes, sums);
      return;
    }
    int steps = n / lanes;
    Arrays.fill(sums, 0, lanes, 0f);
    for (int lane = 0; lane < lanes; lane += LANES) {
      RowLoops.sumEvery(x, xAt + lane, steps, lanes, sums, lane);
    }
    for (int i = steps * lanes; i < n; i++) {
      sums[i - steps * lanes] += x[xAt + i];
    }
  }

  @Override
  public void dotsByLanes(float[] a, int aAt, int rowStep, float[] b, int n, float[] sums) {
    Arrays.fill(sums, 0, DOT_ROWS * DOT_LANES, 0f);
    for (int lane = 0; lane < DOT_LANES; lane += DotLoops.LANES) {
      DotLoops.fourRows(a, aAt, rowStep, b, lane, n / DOT_LANES, sums);
    }
    PortableRows.finishDots(a, aAt, rowStep, b, n, sums);
  }

  @Override
  public void range(float[] x, int xAt, int n, float[] out) {
    if (n < LANES) {
      TAIL.range(x, xAt, n, out);
      return;
    }
    long ranks = RowLoops.range(x, xAt, n);
    PortableRows.storeRange((int) (ranks >> Integer.SIZE), (int) ranks, out);
  }
}
