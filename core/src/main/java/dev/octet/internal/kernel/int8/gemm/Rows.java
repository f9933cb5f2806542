package dev.octet.internal.kernel.int8.gemm;

import dev.octet.internal.math.ByteScale;

/**
 * The left operand of a product, read in place. A row is made of runs of adjacent channels, one for
 * each tap of a convolution's window; a matrix has one tap.
 *
 * @param extents the grid that numbers the rows, outermost axis first
 * @param steps the distance in {@code data} between neighbours along each axis of the grid
 * @param taps where each run lies from its row's start, ascending
 * @param pixelStep a divisor of every step and tap
 */
public record Rows(
    byte[] data,
    int offset,
    ByteScale scale,
    int[] extents,
    int[] steps,
    int[] taps,
    int pixelStep) {
  private static final int[] ONE_TAP = {0};

  /** Returns rows that lie {@code stride} apart. Only the scale's zero point and sign matter. */
  public static Rows matrix(byte[] data, int offset, int rows, int stride, ByteScale scale) {
    return new Rows(data, offset, scale, new int[] {rows}, new int[] {stride}, ONE_TAP, stride);
  }

  /** Returns the same rows from another of their channels on. */
  public Rows from(int channel) {
    return new Rows(data, offset + channel, scale, extents, steps, taps, pixelStep);
  }

  /** Returns the same rows, with taps of so many channels joined where they lie side by side. */
  public Rows inRuns(int channels) {
    int adjacent = 1;
    while (adjacent < taps.length && taps[adjacent] == adjacent * channels) {
      adjacent++;
    }
    int[] runs = new int[taps.length / adjacent];
    for (int run = 0; run < runs.length; run++) {
      runs[run] = taps[run * adjacent];
    }
    return new Rows(data, offset, scale, extents, steps, runs, pixelStep);
  }

  public int count() {
    int count = 1;
    for (int extent : extents) {
      count *= extent;
    }
    return count;
  }

  /** Writes where each of a range of rows starts. */
  public void locate(int first, int count, int[] starts) {
    int inner = extents.length - 1;
    int step = steps[inner];
    int done = 0;
    while (done < count) {
      int start = start(first + done);
      int end = Math.min(count, done + extents[inner] - (first + done) % extents[inner]);
      for (; done < end; done++, start += step) {
        starts[done] = start;
      }
    }
  }

  public int start(int row) {
    int start = offset;
    int rest = row;
    for (int axis = extents.length - 1; axis >= 0; axis--) {
      start += rest % extents[axis] * steps[axis];
      rest /= extents[axis];
    }
    return start;
  }

  /** Returns whether no value lies below the zero point, as after a Relu. */
  boolean isOneSided() {
    return scale.zeroPoint() == scale.min();
  }
}
