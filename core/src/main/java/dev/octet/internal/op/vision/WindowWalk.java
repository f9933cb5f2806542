package dev.octet.internal.op.vision;

import dev.octet.internal.op.Window;

/** Positions within a sliding window. */
final class WindowWalk {
  private WindowWalk() {}

  /** Finds the input coordinates, perhaps in the padding, of one element of one placement. */
  static void locate(Window window, int element, int placement, long[] position) {
    for (int axis = window.rank() - 1, k = element, p = placement; axis >= 0; axis--) {
      position[axis] =
          (long) (p % window.output()[axis]) * window.strides()[axis]
              + (long) (k % window.kernel()[axis]) * window.dilations()[axis]
              - window.padsBefore()[axis];
      k /= window.kernel()[axis];
      p /= window.output()[axis];
    }
  }
}
