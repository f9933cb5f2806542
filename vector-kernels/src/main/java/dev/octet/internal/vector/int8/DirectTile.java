package dev.octet.internal.vector.int8;

import static dev.octet.internal.vector.int8.Species.BYTES;
import static dev.octet.internal.vector.int8.Species.INTS;
import static dev.octet.internal.vector.int8.Species.LANES;
import static dev.octet.internal.vector.int8.Species.SHORTS;
import static dev.octet.internal.vector.int8.Species.SHORT_LANES;
import static dev.octet.internal.vector.int8.Species.STRIP;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;

/**
 * One row by one strip of bytes, exact without any proof.
 *
 * <p>Each product fits 16 bits. Their high bytes are summed, and the wrapping sum of the whole
 * products then tells what the low bytes add up to, which is below 2^16 for 256 terms.
 */
final class DirectTile {
  private DirectTile() {}

  static void multiply(
      int[] pairs, int row, byte[] values, int first, int depth, int[] sums, int offset) {
    ShortVector low0 = ShortVector.zero(SHORTS);
    ShortVector low1 = low0;
    ShortVector high0 = low0;
    ShortVector high1 = low0;
    int origin = (first - row) * STRIP;
    for (int k = row; k < row + depth; k++) {
      ShortVector a = IntVector.broadcast(INTS, pairs[k]).reinterpretAsShorts();
      ShortVector bytes =
          ByteVector.fromArray(BYTES, values, k * STRIP + origin).reinterpretAsShorts();
      ShortVector even = bytes.lanewise(LSHL, 8).lanewise(ASHR, 8).mul(a);
      ShortVector odd = bytes.lanewise(ASHR, 8).mul(a);
      low0 = low0.add(even);
      low1 = low1.add(odd);
      high0 = high0.add(even.lanewise(ASHR, 8));
      high1 = high1.add(odd.lanewise(ASHR, 8));
    }
    IntVector coarse0 = high0.reinterpretAsInts();
    IntVector rest0 = low0.sub(high0.lanewise(LSHL, 8)).reinterpretAsInts();
    int at = offset;
    IntVector.fromArray(INTS, sums, at)
        .add(coarse0.lanewise(LSHL, 16).lanewise(ASHR, 8))
        .add(rest0.and(0xFFFF))
        .intoArray(sums, at);
    IntVector.fromArray(INTS, sums, at + LANES)
        .add(coarse0.lanewise(ASHR, 16).lanewise(LSHL, 8))
        .add(rest0.lanewise(LSHR, 16))
        .intoArray(sums, at + LANES);
    IntVector coarse1 = high1.reinterpretAsInts();
    IntVector rest1 = low1.sub(high1.lanewise(LSHL, 8)).reinterpretAsInts();
    at = offset + SHORT_LANES;
    IntVector.fromArray(INTS, sums, at)
        .add(coarse1.lanewise(LSHL, 16).lanewise(ASHR, 8))
        .add(rest1.and(0xFFFF))
        .intoArray(sums, at);
    IntVector.fromArray(INTS, sums, at + LANES)
        .add(coarse1.lanewise(ASHR, 16).lanewise(LSHL, 8))
        .add(rest1.lanewise(LSHR, 16))
        .intoArray(sums, at + LANES);
  }
}
