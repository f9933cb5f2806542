package dev.octet.internal.vector.int8;

import static dev.octet.internal.kernel.int8.PortableInt8Kernels.ROUNDER;
import static dev.octet.internal.kernel.int8.PortableInt8Kernels.ROUNDER_BITS;
import static dev.octet.internal.kernel.int8.Sums.STRIDE;
import static dev.octet.internal.kernel.int8.TileKernels.DENSE_DEPTH;
import static dev.octet.internal.vector.int8.Species.FLOAT;
import static dev.octet.internal.vector.int8.Species.FLOATS;
import static dev.octet.internal.vector.int8.Species.INT;
import static dev.octet.internal.vector.int8.Species.INTS;
import static dev.octet.internal.vector.int8.Species.LANES;
import static dev.octet.internal.vector.int8.Species.SHORT;
import static dev.octet.internal.vector.int8.Species.SHORTS;
import static dev.octet.internal.vector.int8.Species.SHORT_LANES;
import static dev.octet.internal.vector.int8.Species.STRIP;

import dev.octet.internal.kernel.Drill;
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
      int[] pairs, int row, short[] panel, int panelOffset, int depth, int[] sums, int spill) {
    if (Drill.isEmpty(depth)) {
      return;
    }
    ShortVector s00 = SHORT.cast(ShortVector.zero(SHORTS));
    ShortVector s01 = s00;
    ShortVector s10 = s00;
    ShortVector s11 = s00;
    ShortVector s20 = s00;
    ShortVector s21 = s00;
    ShortVector s30 = s00;
    ShortVector s31 = s00;
    int origin = panelOffset - row * STRIP;
    for (int k = row; k < row + depth; k++) {
      ShortVector w0 = SHORT.cast(SHORTS.fromArray(panel, k * STRIP + origin));
      ShortVector w1 = SHORT.cast(SHORTS.fromArray(panel, k * STRIP + origin + SHORT_LANES));
      ShortVector a0 =
          SHORT.cast(INT.cast(IntVector.broadcast(INTS, pairs[k])).reinterpretAsShorts());
      s00 = SHORT.cast(s00).add(a0.mul(w0));
      s01 = SHORT.cast(s01).add(a0.mul(w1));
      ShortVector a1 =
          SHORT.cast(
              INT.cast(IntVector.broadcast(INTS, pairs[k + DENSE_DEPTH])).reinterpretAsShorts());
      s10 = SHORT.cast(s10).add(a1.mul(w0));
      s11 = SHORT.cast(s11).add(a1.mul(w1));
      ShortVector a2 =
          SHORT.cast(
              INT.cast(IntVector.broadcast(INTS, pairs[k + 2 * DENSE_DEPTH]))
                  .reinterpretAsShorts());
      s20 = SHORT.cast(s20).add(a2.mul(w0));
      s21 = SHORT.cast(s21).add(a2.mul(w1));
      ShortVector a3 =
          SHORT.cast(
              INT.cast(IntVector.broadcast(INTS, pairs[k + 3 * DENSE_DEPTH]))
                  .reinterpretAsShorts());
      s30 = SHORT.cast(s30).add(a3.mul(w0));
      s31 = SHORT.cast(s31).add(a3.mul(w1));
    }
    INT.cast(SHORT.cast(s00).reinterpretAsInts()).intoArray(sums, spill);
    INT.cast(SHORT.cast(s01).reinterpretAsInts()).intoArray(sums, spill + LANES);
    INT.cast(SHORT.cast(s10).reinterpretAsInts()).intoArray(sums, spill + 2 * LANES);
    INT.cast(SHORT.cast(s11).reinterpretAsInts()).intoArray(sums, spill + 3 * LANES);
    INT.cast(SHORT.cast(s20).reinterpretAsInts()).intoArray(sums, spill + 4 * LANES);
    INT.cast(SHORT.cast(s21).reinterpretAsInts()).intoArray(sums, spill + 5 * LANES);
    INT.cast(SHORT.cast(s30).reinterpretAsInts()).intoArray(sums, spill + 6 * LANES);
    INT.cast(SHORT.cast(s31).reinterpretAsInts()).intoArray(sums, spill + 7 * LANES);
  }

  static void multiplyFloats(
      float[] floats, int row, float[] panel, int panelOffset, int depth, int[] sums, int offset) {
    if (Drill.isEmpty(depth)) {
      return;
    }
    FloatVector s00 = FLOAT.cast(FloatVector.broadcast(FLOATS, ROUNDER));
    FloatVector s01 = s00;
    FloatVector s10 = s00;
    FloatVector s11 = s00;
    FloatVector s20 = s00;
    FloatVector s21 = s00;
    FloatVector s30 = s00;
    FloatVector s31 = s00;
    int origin = panelOffset - row * SHORT_LANES;
    for (int k = row; k < row + depth; k++) {
      FloatVector w0 = FLOAT.cast(FLOATS.fromArray(panel, k * SHORT_LANES + origin));
      FloatVector w1 = FLOAT.cast(FLOATS.fromArray(panel, k * SHORT_LANES + origin + LANES));
      FloatVector a0 = FLOAT.cast(FloatVector.broadcast(FLOATS, floats[k]));
      s00 = a0.fma(w0, s00);
      s01 = a0.fma(w1, s01);
      FloatVector a1 = FLOAT.cast(FloatVector.broadcast(FLOATS, floats[k + DENSE_DEPTH]));
      s10 = a1.fma(w0, s10);
      s11 = a1.fma(w1, s11);
      FloatVector a2 = FLOAT.cast(FloatVector.broadcast(FLOATS, floats[k + 2 * DENSE_DEPTH]));
      s20 = a2.fma(w0, s20);
      s21 = a2.fma(w1, s21);
      FloatVector a3 = FLOAT.cast(FloatVector.broadcast(FLOATS, floats[k + 3 * DENSE_DEPTH]));
      s30 = a3.fma(w0, s30);
      s31 = a3.fma(w1, s31);
    }
    IntVector rounder = INT.cast(IntVector.broadcast(INTS, ROUNDER_BITS));
    INT.cast(FLOAT.cast(s00).reinterpretAsInts()).sub(rounder).intoArray(sums, offset);
    INT.cast(FLOAT.cast(s01).reinterpretAsInts()).sub(rounder).intoArray(sums, offset + LANES);
    INT.cast(FLOAT.cast(s10).reinterpretAsInts()).sub(rounder).intoArray(sums, offset + STRIDE);
    INT.cast(FLOAT.cast(s11).reinterpretAsInts())
        .sub(rounder)
        .intoArray(sums, offset + STRIDE + LANES);
    INT.cast(FLOAT.cast(s20).reinterpretAsInts()).sub(rounder).intoArray(sums, offset + 2 * STRIDE);
    INT.cast(FLOAT.cast(s21).reinterpretAsInts())
        .sub(rounder)
        .intoArray(sums, offset + 2 * STRIDE + LANES);
    INT.cast(FLOAT.cast(s30).reinterpretAsInts()).sub(rounder).intoArray(sums, offset + 3 * STRIDE);
    INT.cast(FLOAT.cast(s31).reinterpretAsInts())
        .sub(rounder)
        .intoArray(sums, offset + 3 * STRIDE + LANES);
  }

  /** Adds two vectors of each of some rows of sums to another two. */
  static void addRows(int[] sums, int from, int to, int rows) {
    if (Drill.isEmpty(rows)) {
      return;
    }
    for (int i = 0; i < rows * STRIDE; i += STRIDE) {
      INT.cast(INTS.fromArray(sums, from + i))
          .add(INT.cast(INTS.fromArray(sums, to + i)))
          .intoArray(sums, to + i);
      INT.cast(INTS.fromArray(sums, from + i + LANES))
          .add(INT.cast(INTS.fromArray(sums, to + i + LANES)))
          .intoArray(sums, to + i + LANES);
    }
  }
}
