package dev.octet.internal.vector.int8;

import static dev.octet.internal.kernel.int8.TileKernels.SPARSE_WIDTH;
import static dev.octet.internal.vector.int8.Species.INTS;
import static dev.octet.internal.vector.int8.Species.LANES;
import static dev.octet.internal.vector.int8.Species.SHORTS;
import static dev.octet.internal.vector.int8.Species.SHORT_LANES;

import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;

/** One row by four or eight vectors, visiting only the channels whose bits are set in a mask. */
final class SparseTiles {
  private SparseTiles() {}

  static void multiplyByTwo(
      int[] pairs, int row, long mask, short[] panel, int panelOffset, int[] sums, int offset) {
    ShortVector s0 = ShortVector.zero(SHORTS);
    ShortVector s1 = s0;
    ShortVector s2 = s0;
    ShortVector s3 = s0;
    long rest = mask;
    // A counted loop needs no safepoint.
    for (int left = Long.bitCount(mask); left > 0; left--, rest &= rest - 1) {
      int k = Long.numberOfTrailingZeros(rest);
      int w = k * SPARSE_WIDTH + panelOffset;
      ShortVector a = IntVector.broadcast(INTS, pairs[row + k]).reinterpretAsShorts();
      s0 = s0.add(a.mul(ShortVector.fromArray(SHORTS, panel, w)));
      s1 = s1.add(a.mul(ShortVector.fromArray(SHORTS, panel, w + SHORT_LANES)));
      s2 = s2.add(a.mul(ShortVector.fromArray(SHORTS, panel, w + 2 * SHORT_LANES)));
      s3 = s3.add(a.mul(ShortVector.fromArray(SHORTS, panel, w + 3 * SHORT_LANES)));
    }
    int spill = NarrowSums.spill(sums, offset);
    s0.reinterpretAsInts().intoArray(sums, spill);
    s1.reinterpretAsInts().intoArray(sums, spill + LANES);
    s2.reinterpretAsInts().intoArray(sums, spill + 2 * LANES);
    s3.reinterpretAsInts().intoArray(sums, spill + 3 * LANES);
    NarrowSums.widen(sums, spill, 2, offset, 2 * SHORT_LANES);
  }

  static void multiplyByFour(
      int[] pairs, int row, long mask, short[] panel, int panelOffset, int[] sums, int offset) {
    ShortVector s0 = ShortVector.zero(SHORTS);
    ShortVector s1 = s0;
    ShortVector s2 = s0;
    ShortVector s3 = s0;
    ShortVector s4 = s0;
    ShortVector s5 = s0;
    ShortVector s6 = s0;
    ShortVector s7 = s0;
    long rest = mask;
    // A counted loop needs no safepoint.
    for (int left = Long.bitCount(mask); left > 0; left--, rest &= rest - 1) {
      int k = Long.numberOfTrailingZeros(rest);
      int w = k * SPARSE_WIDTH + panelOffset;
      ShortVector a = IntVector.broadcast(INTS, pairs[row + k]).reinterpretAsShorts();
      s0 = s0.add(a.mul(ShortVector.fromArray(SHORTS, panel, w)));
      s1 = s1.add(a.mul(ShortVector.fromArray(SHORTS, panel, w + SHORT_LANES)));
      s2 = s2.add(a.mul(ShortVector.fromArray(SHORTS, panel, w + 2 * SHORT_LANES)));
      s3 = s3.add(a.mul(ShortVector.fromArray(SHORTS, panel, w + 3 * SHORT_LANES)));
      s4 = s4.add(a.mul(ShortVector.fromArray(SHORTS, panel, w + 4 * SHORT_LANES)));
      s5 = s5.add(a.mul(ShortVector.fromArray(SHORTS, panel, w + 5 * SHORT_LANES)));
      s6 = s6.add(a.mul(ShortVector.fromArray(SHORTS, panel, w + 6 * SHORT_LANES)));
      s7 = s7.add(a.mul(ShortVector.fromArray(SHORTS, panel, w + 7 * SHORT_LANES)));
    }
    int spill = NarrowSums.spill(sums, offset);
    s0.reinterpretAsInts().intoArray(sums, spill);
    s1.reinterpretAsInts().intoArray(sums, spill + LANES);
    s2.reinterpretAsInts().intoArray(sums, spill + 2 * LANES);
    s3.reinterpretAsInts().intoArray(sums, spill + 3 * LANES);
    s4.reinterpretAsInts().intoArray(sums, spill + 4 * LANES);
    s5.reinterpretAsInts().intoArray(sums, spill + 5 * LANES);
    s6.reinterpretAsInts().intoArray(sums, spill + 6 * LANES);
    s7.reinterpretAsInts().intoArray(sums, spill + 7 * LANES);
    NarrowSums.widen(sums, spill, 4, offset, 2 * SHORT_LANES);
  }
}
