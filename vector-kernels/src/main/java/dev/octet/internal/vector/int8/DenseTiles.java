package dev.octet.internal.vector.int8;

import static dev.octet.internal.kernel.int8.PortableInt8Kernels.ROUNDER;
import static dev.octet.internal.kernel.int8.PortableInt8Kernels.ROUNDER_BITS;
import static dev.octet.internal.kernel.int8.Sums.STRIDE;
import static dev.octet.internal.kernel.int8.TileKernels.DENSE_DEPTH;
import static dev.octet.internal.vector.int8.Species.FLOATS;
import static dev.octet.internal.vector.int8.Species.INTS;
import static dev.octet.internal.vector.int8.Species.LANES;
import static dev.octet.internal.vector.int8.Species.SHORTS;
import static dev.octet.internal.vector.int8.Species.SHORT_LANES;
import static dev.octet.internal.vector.int8.Species.STRIP;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;

/**
 * Four rows by two vectors: with the operands, all that 16 registers hold without spilling.
 *
 * <p>The loops count through the rows' array and derive the panel's index from that. In this form
 * JDK 17 too lifts every range check out of them, which is worth a quarter of the speed.
 */
final class DenseTiles {
  private DenseTiles() {}

  static void multiplyNarrow(
      int[] pairs, int row, short[] panel, int panelOffset, int depth, int[] sums, int offset) {
    ShortVector s00 = ShortVector.zero(SHORTS);
    ShortVector s01 = s00;
    ShortVector s10 = s00;
    ShortVector s11 = s00;
    ShortVector s20 = s00;
    ShortVector s21 = s00;
    ShortVector s30 = s00;
    ShortVector s31 = s00;
    int origin = panelOffset - row * STRIP;
    for (int k = row; k < row + depth; k++) {
      ShortVector w0 = ShortVector.fromArray(SHORTS, panel, k * STRIP + origin);
      ShortVector w1 = ShortVector.fromArray(SHORTS, panel, k * STRIP + origin + SHORT_LANES);
      ShortVector a0 = IntVector.broadcast(INTS, pairs[k]).reinterpretAsShorts();
      s00 = s00.add(a0.mul(w0));
      s01 = s01.add(a0.mul(w1));
      ShortVector a1 = IntVector.broadcast(INTS, pairs[k + DENSE_DEPTH]).reinterpretAsShorts();
      s10 = s10.add(a1.mul(w0));
      s11 = s11.add(a1.mul(w1));
      ShortVector a2 = IntVector.broadcast(INTS, pairs[k + 2 * DENSE_DEPTH]).reinterpretAsShorts();
      s20 = s20.add(a2.mul(w0));
      s21 = s21.add(a2.mul(w1));
      ShortVector a3 = IntVector.broadcast(INTS, pairs[k + 3 * DENSE_DEPTH]).reinterpretAsShorts();
      s30 = s30.add(a3.mul(w0));
      s31 = s31.add(a3.mul(w1));
    }
    int spill = NarrowSums.spill(sums, offset);
    s00.reinterpretAsInts().intoArray(sums, spill);
    s01.reinterpretAsInts().intoArray(sums, spill + LANES);
    s10.reinterpretAsInts().intoArray(sums, spill + 2 * LANES);
    s11.reinterpretAsInts().intoArray(sums, spill + 3 * LANES);
    s20.reinterpretAsInts().intoArray(sums, spill + 4 * LANES);
    s21.reinterpretAsInts().intoArray(sums, spill + 5 * LANES);
    s30.reinterpretAsInts().intoArray(sums, spill + 6 * LANES);
    s31.reinterpretAsInts().intoArray(sums, spill + 7 * LANES);
    NarrowSums.widen(sums, spill, 4, offset, STRIDE);
  }

  static void multiplyFloats(
      float[] floats,
      int row,
      float[] panel,
      int panelOffset,
      int depth,
      int[] sums,
      int offset,
      int kept) {
    FloatVector s00 = FloatVector.broadcast(FLOATS, ROUNDER);
    FloatVector s01 = s00;
    FloatVector s10 = s00;
    FloatVector s11 = s00;
    FloatVector s20 = s00;
    FloatVector s21 = s00;
    FloatVector s30 = s00;
    FloatVector s31 = s00;
    int origin = panelOffset - row * SHORT_LANES;
    for (int k = row; k < row + depth; k++) {
      FloatVector w0 = FloatVector.fromArray(FLOATS, panel, k * SHORT_LANES + origin);
      FloatVector w1 = FloatVector.fromArray(FLOATS, panel, k * SHORT_LANES + origin + LANES);
      FloatVector a0 = FloatVector.broadcast(FLOATS, floats[k]);
      s00 = a0.fma(w0, s00);
      s01 = a0.fma(w1, s01);
      FloatVector a1 = FloatVector.broadcast(FLOATS, floats[k + DENSE_DEPTH]);
      s10 = a1.fma(w0, s10);
      s11 = a1.fma(w1, s11);
      FloatVector a2 = FloatVector.broadcast(FLOATS, floats[k + 2 * DENSE_DEPTH]);
      s20 = a2.fma(w0, s20);
      s21 = a2.fma(w1, s21);
      FloatVector a3 = FloatVector.broadcast(FLOATS, floats[k + 3 * DENSE_DEPTH]);
      s30 = a3.fma(w0, s30);
      s31 = a3.fma(w1, s31);
    }
    int at = offset;
    s00.reinterpretAsInts()
        .sub(ROUNDER_BITS)
        .add(IntVector.fromArray(INTS, sums, at).and(kept))
        .intoArray(sums, at);
    at = offset + LANES;
    s01.reinterpretAsInts()
        .sub(ROUNDER_BITS)
        .add(IntVector.fromArray(INTS, sums, at).and(kept))
        .intoArray(sums, at);
    at = offset + STRIDE;
    s10.reinterpretAsInts()
        .sub(ROUNDER_BITS)
        .add(IntVector.fromArray(INTS, sums, at).and(kept))
        .intoArray(sums, at);
    at = offset + STRIDE + LANES;
    s11.reinterpretAsInts()
        .sub(ROUNDER_BITS)
        .add(IntVector.fromArray(INTS, sums, at).and(kept))
        .intoArray(sums, at);
    at = offset + 2 * STRIDE;
    s20.reinterpretAsInts()
        .sub(ROUNDER_BITS)
        .add(IntVector.fromArray(INTS, sums, at).and(kept))
        .intoArray(sums, at);
    at = offset + 2 * STRIDE + LANES;
    s21.reinterpretAsInts()
        .sub(ROUNDER_BITS)
        .add(IntVector.fromArray(INTS, sums, at).and(kept))
        .intoArray(sums, at);
    at = offset + 3 * STRIDE;
    s30.reinterpretAsInts()
        .sub(ROUNDER_BITS)
        .add(IntVector.fromArray(INTS, sums, at).and(kept))
        .intoArray(sums, at);
    at = offset + 3 * STRIDE + LANES;
    s31.reinterpretAsInts()
        .sub(ROUNDER_BITS)
        .add(IntVector.fromArray(INTS, sums, at).and(kept))
        .intoArray(sums, at);
  }
}
