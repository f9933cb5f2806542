package dev.octet.internal.kernel.int8;

import java.util.function.IntConsumer;

/**
 * Finds where in an array a vector does not straddle two cache lines.
 *
 * <p>Java aligns arrays to eight bytes, does not tell their address and moves them. Straddling
 * stores take about twice as long, so a few microseconds of timing tell. A wrong answer costs only
 * speed.
 */
final class Alignment {
  /** The room that a buffer needs to start anywhere in a cache line. */
  static final int SLACK_BYTES = 64;

  private static final int ARRAY_ALIGNMENT = 8;
  private static final int TRIALS = 3;

  private Alignment() {}

  /** Returns the index at which a run of vector stores is quickest. */
  static int quickest(int vectorBytes, int elementBytes, IntConsumer storeAt) {
    int best = 0;
    long bestNanos = Long.MAX_VALUE;
    for (int trial = 0; trial < TRIALS; trial++) {
      for (int offset = 0; offset < vectorBytes; offset += ARRAY_ALIGNMENT) {
        long start = System.nanoTime();
        storeAt.accept(offset / elementBytes);
        long nanos = System.nanoTime() - start;
        if (nanos < bestNanos) {
          best = offset / elementBytes;
          bestNanos = nanos;
        }
      }
    }
    return best;
  }
}
