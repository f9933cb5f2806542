package dev.octet.internal.quantize.recovery;

import java.util.Arrays;

/**
 * The few greatest values of a channel. Their spacing tells how far later inputs will go beyond the
 * samples: not at all where a Relu or a pixel's limit bounds them, and far if the samples were few.
 */
final class Tail {
  private static final int KEPT = 4;

  /** In ascending order. */
  private final float[] greatest = new float[KEPT];

  Tail() {
    Arrays.fill(greatest, Float.NEGATIVE_INFINITY);
  }

  /** Returns the value that another must exceed to be kept. */
  float threshold() {
    return greatest[0];
  }

  /** Takes a value above the threshold. */
  void add(float value) {
    int at = 0;
    while (at + 1 < KEPT && greatest[at + 1] < value) {
      greatest[at] = greatest[at + 1];
      at++;
    }
    greatest[at] = value;
  }

  void divide(float divisor) {
    for (int i = 0; i < KEPT; i++) {
      greatest[i] /= divisor;
    }
  }

  /**
   * Returns the mean squared error of cutting, at some room above the greatest so far, a value that
   * exceeds it. The tail is taken to be exponential.
   */
  double errorBeyond(double room) {
    double excess = 0;
    for (float value : greatest) {
      excess += ((double) value - threshold()) / (KEPT - 1);
    }
    return excess == 0 ? 0 : 2 * excess * excess * StrictMath.exp(-Math.max(room, 0) / excess);
  }
}
