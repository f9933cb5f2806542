package dev.octet.internal.vector.int8;

import static dev.octet.internal.vector.int8.Species.INTS;
import static dev.octet.internal.vector.int8.Species.LANES;
import static dev.octet.internal.vector.int8.Species.SHORT_LANES;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.LSHL;

import dev.octet.internal.kernel.int8.Sums;
import jdk.incubator.vector.IntVector;

/**
 * Adds a tile's 16-bit sums into the 32-bit ones. They pass through memory so that this can be a
 * loop. Written out for each register, it takes a tile past JDK 17's inlining limit once other
 * kernels have run, and then every vector is allocated.
 */
final class NarrowSums {
  private static final int LINE = 16;

  private NarrowSums() {}

  /** Returns room for eight vectors, aligned like the sums at the offset. */
  static int spill(int[] sums, int offset) {
    int first = sums.length - Sums.SPARE;
    return first + ((offset - first) & (LINE - 1));
  }

  /** Adds pairs of spilled vectors to places that lie {@code stride} apart. */
  static void widen(int[] sums, int spill, int pairs, int offset, int stride) {
    for (int pair = 0; pair < pairs; pair++) {
      int at = offset + pair * stride;
      IntVector left = IntVector.fromArray(INTS, sums, spill + pair * SHORT_LANES);
      IntVector right = IntVector.fromArray(INTS, sums, spill + pair * SHORT_LANES + LANES);
      IntVector.fromArray(INTS, sums, at)
          .add(left.lanewise(LSHL, 16).lanewise(ASHR, 16))
          .intoArray(sums, at);
      IntVector.fromArray(INTS, sums, at + LANES)
          .add(left.lanewise(ASHR, 16))
          .intoArray(sums, at + LANES);
      at += SHORT_LANES;
      IntVector.fromArray(INTS, sums, at)
          .add(right.lanewise(LSHL, 16).lanewise(ASHR, 16))
          .intoArray(sums, at);
      IntVector.fromArray(INTS, sums, at + LANES)
          .add(right.lanewise(ASHR, 16))
          .intoArray(sums, at + LANES);
    }
  }
}
