package dev.octet.internal.op.nn;

import dev.octet.internal.op.Window;

/** Lists the input elements under a window of any rank, one output position at a time. */
final class WindowCursor {
  private final Window window;
  private final int[] offsets;
  private final int[] taps;
  private int count;

  WindowCursor(Window window) {
    this.window = window;
    int most = 1;
    for (int axis = 0; axis < window.rank(); axis++) {
      most *= Math.min(window.kernel()[axis], window.input()[axis]);
    }
    offsets = new int[Math.max(most, 1)];
    taps = new int[offsets.length];
  }

  /** Moves to an output position and returns how many elements, padding aside, lie under it. */
  int moveTo(int position) {
    count = 1;
    offsets[0] = 0;
    taps[0] = 0;
    int rest = position;
    int distance = 1;
    int tapDistance = 1;
    for (int axis = window.rank() - 1; axis >= 0; axis--) {
      long start = start(window, axis, rest % window.output()[axis]);
      int first = tapsBefore(window, axis, -start);
      int end = tapsBefore(window, axis, window.input()[axis] - start);
      // Downwards, so that the entries of the inner axes are overwritten last.
      for (int tap = end - 1; tap >= first; tap--) {
        int offset = (int) (start + (long) tap * window.dilations()[axis]) * distance;
        for (int i = 0; i < count; i++) {
          offsets[(tap - first) * count + i] = offsets[i] + offset;
          taps[(tap - first) * count + i] = taps[i] + tap * tapDistance;
        }
      }
      count *= end - first;
      rest /= window.output()[axis];
      distance *= window.input()[axis];
      tapDistance *= window.kernel()[axis];
    }
    return count;
  }

  /** Returns the place of a listed element within its channel. They come in row-major order. */
  int offset(int element) {
    return offsets[element];
  }

  /** Returns the tap of the window that lies on a listed element. */
  int tap(int element) {
    return taps[element];
  }

  /** Returns how many taps lie on the input, or on it and its declared padding. */
  static double covered(Window window, int position, boolean withPadding) {
    double covered = 1;
    for (int axis = window.rank() - 1, rest = position;
        axis >= 0;
        rest /= window.output()[axis--]) {
      long start = start(window, axis, rest % window.output()[axis]);
      long end = window.input()[axis] + (withPadding ? (long) window.padsAfter()[axis] : 0);
      covered *=
          tapsBefore(window, axis, end - start)
              - (withPadding ? 0 : tapsBefore(window, axis, -start));
    }
    return covered;
  }

  private static long start(Window window, int axis, int place) {
    return (long) place * window.strides()[axis] - window.padsBefore()[axis];
  }

  /** Returns how many of an axis's taps lie less than the given distance from its first. */
  private static int tapsBefore(Window window, int axis, long distance) {
    return distance <= 0
        ? 0
        : (int) Math.min(window.kernel()[axis], (distance - 1) / window.dilations()[axis] + 1);
  }
}
