package dev.octet.internal.vector.int8;

import static dev.octet.internal.vector.Species.BRIDGE;
import static dev.octet.internal.vector.Species.BRIDGED;
import static dev.octet.internal.vector.Species.BYTE;
import static dev.octet.internal.vector.Species.BYTES;
import static dev.octet.internal.vector.Species.DOUBLE;
import static dev.octet.internal.vector.Species.DOUBLES;
import static dev.octet.internal.vector.Species.FEW;
import static dev.octet.internal.vector.Species.FEW_BYTES;
import static dev.octet.internal.vector.Species.INT;
import static dev.octet.internal.vector.Species.INTS;
import static dev.octet.internal.vector.Species.LANES;
import static dev.octet.internal.vector.Species.LONG;
import static dev.octet.internal.vector.Species.LONGS;
import static dev.octet.internal.vector.Species.LONG_LANES;
import static dev.octet.internal.vector.Species.STRIP;
import static dev.octet.internal.vector.Species.TO_BRIDGE;
import static dev.octet.internal.vector.Species.TO_INTS;
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;

import dev.octet.internal.kernel.int8.PackedDoubleKernels;
import dev.octet.internal.kernel.int8.WeightUnit;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import java.util.stream.IntStream;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;

/**
 * Three sums in a double, on the Vector API.
 *
 * <p>AVX2 converts neither way between doubles and longs. Both ways therefore go through the bits:
 * a whole number that is written below the exponent of 2^52 makes the double 2^52 plus that number.
 */
final class VectorPackedDoubles implements PackedDoubleKernels {
  private static final double SECOND = 1L << FIELD_BITS;
  private static final double THIRD = SECOND * SECOND;
  private static final long LOW_INT = 0xFFFF_FFFFL;
  private static final long TWO_TO_52 = Double.doubleToRawLongBits(0x1p52);

  /** Makes a byte less its zero point positive. */
  private static final int LIFT = 256;

  private static final int THIRD_SHIFT = 2 * FIELD_BITS - Integer.SIZE;
  private static final int LOW_LIFTS = LIFT + (LIFT << FIELD_BITS);
  private static final int HIGH_LIFT = (int) (TWO_TO_52 >>> Integer.SIZE) + (LIFT << THIRD_SHIFT);
  private static final double LIFTS = 0x1p52 + LIFT * (1 + SECOND + THIRD);

  /** Adding these rounds to a whole number of a field's units, and leaves that in the low bits. */
  private static final DoubleVector ROUND_FIRST = DoubleVector.broadcast(DOUBLES, 0x1.8p52);

  private static final DoubleVector ROUND_SECOND =
      DoubleVector.broadcast(DOUBLES, 0x1.8p52 * SECOND);
  private static final DoubleVector ROUND_THIRD = DoubleVector.broadcast(DOUBLES, 0x1.8p52 * THIRD);
  private static final LongVector LOW_INTS = LongVector.broadcast(LONGS, LOW_INT);

  /** For each pair of channels in a vector, the bits of a mask that stand for them. */
  private static final IntVector PAIR_BITS =
      IntVector.fromArray(INTS, IntStream.range(0, LANES).map(lane -> 1 << lane / 2).toArray(), 0);

  @Override
  public int widenDense(
      byte[] data, int start, int channels, int mask, int zeroPoint, double[] out, int offset) {
    if (KernelWarmUp.isEmpty(channels)) {
      return 0;
    }
    IntVector squares = INT.cast(IntVector.zero(INTS));
    for (int i = 0; i < channels; i += LANES) {
      ByteVector bytes = FEW.cast(FEW_BYTES.fromArray(data, start + i));
      IntVector levels =
          INT.cast(
              BRIDGED
                  .cast(bytes.convertShape(TO_BRIDGE, BRIDGE, 0))
                  .convertShape(TO_INTS, INTS, 0));
      IntVector value = INT.cast(INT.cast(levels.and(mask)).sub(zeroPoint));
      LongVector lifted = LONG.cast(INT.cast(value.add(LIFT)).reinterpretAsLongs());
      LongVector even = LONG.cast(LONG.cast(lifted.and(LOW_INT)).or(TWO_TO_52));
      LongVector odd = LONG.cast(LONG.cast(lifted.lanewise(LSHR, Integer.SIZE)).or(TWO_TO_52));
      DoubleVector first = DOUBLE.cast(DOUBLE.cast(even.reinterpretAsDoubles()).sub(0x1p52 + LIFT));
      DoubleVector second = DOUBLE.cast(DOUBLE.cast(odd.reinterpretAsDoubles()).sub(0x1p52 + LIFT));
      first.intoArray(out, offset + i);
      second.intoArray(out, offset + i + LONG_LANES);
      squares = INT.cast(INT.cast(value.mul(value)).add(squares));
    }
    // x86 reduces longs in half the instructions of ints.
    long halves = LONG.cast(INT.cast(squares).reinterpretAsLongs()).reduceLanes(ADD);
    return (int) (halves + (halves >>> Integer.SIZE));
  }

  @Override
  public long widenSparse(
      byte[] data,
      int start,
      int channels,
      int mask,
      int zeroPoint,
      double[] out,
      int slot,
      float[] norms) {
    if (KernelWarmUp.isEmpty(channels)) {
      return 0;
    }
    IntVector squares = INT.cast(IntVector.zero(INTS));
    IntVector nonzero = squares;
    int offset = slot * SPARSE_DEPTH;
    for (int i = 0; i < channels + 1 >> 1; i += LONG_LANES) {
      IntVector value =
          INT.cast(
                  BRIDGED
                      .cast(
                          FEW.cast(FEW_BYTES.fromArray(data, start + 2 * i))
                              .convertShape(TO_BRIDGE, BRIDGE, 0))
                      .convertShape(TO_INTS, INTS, 0))
              .and(mask)
              .sub(zeroPoint);
      LongVector lifted = LONG.cast(value.add(LIFT).reinterpretAsLongs());
      DOUBLE
          .cast(lifted.and(LOW_INT).or(TWO_TO_52).reinterpretAsDoubles())
          .sub(0x1p52 + LIFT)
          .intoArray(out, offset + i);
      DOUBLE
          .cast(lifted.lanewise(LSHR, Integer.SIZE).or(TWO_TO_52).reinterpretAsDoubles())
          .sub(0x1p52 + LIFT)
          .intoArray(out, offset + i + SPARSE_DEPTH / 2);
      IntVector square = INT.cast(value.mul(value));
      squares = INT.cast(square.add(squares));
      nonzero = INT.cast(INT.cast(square.min(1).mul(PAIR_BITS).lanewise(LSHL, i)).or(nonzero));
    }
    long halves = LONG.cast(INT.cast(squares).reinterpretAsLongs()).reduceLanes(ADD);
    norms[slot] = (float) (int) (halves + (halves >>> Integer.SIZE));
    return LONG.cast(INT.cast(nonzero).reinterpretAsLongs()).reduceLanes(ADD);
  }

  @Override
  public void pack(
      WeightUnit unit, int first, int depth, double[] panel, int offset, int[] places) {
    if (KernelWarmUp.isEmpty(depth)) {
      return;
    }
    IntVector lowLifts = INT.cast(INTS.fromArray(unit.negatedZeros(), 0)).add(LOW_LIFTS);
    IntVector highLift = INT.cast(INTS.fromArray(unit.negatedZeros(), LANES)).add(HIGH_LIFT);
    byte[] firsts = unit.first();
    byte[] seconds = unit.second();
    byte[] thirds = unit.third();
    int shift0 = unit.shifts()[0];
    int shift1 = unit.shifts()[1];
    int shift2 = unit.shifts()[2];
    for (int k = 0; k < depth; k++) {
      int at = k * STRIP + first * STRIP;
      IntVector w0 =
          INT.cast(BYTE.cast(BYTES.fromArray(firsts, at)).reinterpretAsInts())
              .lanewise(LSHL, shift0)
              .lanewise(ASHR, 24);
      IntVector w1 =
          INT.cast(BYTE.cast(BYTES.fromArray(seconds, at)).reinterpretAsInts())
              .lanewise(LSHL, shift1)
              .lanewise(ASHR, 24);
      IntVector w2 =
          INT.cast(BYTE.cast(BYTES.fromArray(thirds, at)).reinterpretAsInts())
              .lanewise(LSHL, shift2)
              .lanewise(ASHR, 24);
      LongVector low =
          LONG.cast(w1.lanewise(LSHL, FIELD_BITS).add(w0).add(lowLifts).reinterpretAsLongs());
      LongVector high =
          LONG.cast(w2.lanewise(LSHL, THIRD_SHIFT).add(highLift).reinterpretAsLongs());
      LongVector even = LONG.cast(low.and(LOW_INT).or(high.lanewise(LSHL, Integer.SIZE)));
      LongVector odd = LONG.cast(low.lanewise(LSHR, Integer.SIZE).or(high.and(~LOW_INT)));
      int to = offset + places[k];
      DOUBLE.cast(even.reinterpretAsDoubles()).sub(LIFTS).intoArray(panel, to);
      DOUBLE.cast(odd.reinterpretAsDoubles()).sub(LIFTS).intoArray(panel, to + LONG_LANES);
    }
  }

  @Override
  public void multiplySparse(
      double[] values,
      long[] runs,
      int rows,
      double[] panel,
      int panelOffset,
      int units,
      double[] packed,
      int offset) {
    if (units > SPARSE_UNITS) {
      SparseKernels.multiplyBySix(values, runs, rows, panel, panelOffset, packed, offset);
    } else {
      SparseKernels.multiplyByThree(values, runs, rows, panel, panelOffset, packed, offset);
    }
  }

  @Override
  public void unpack(
      double[] packed,
      int from,
      int fromStep,
      int count,
      int[] sums,
      int to,
      int toStep,
      int kept) {
    if (KernelWarmUp.isEmpty(count)) {
      return;
    }
    IntVector keep = INT.cast(IntVector.broadcast(INTS, kept));
    for (int left = count, source = from, at = to;
        left > 0;
        left--, source += fromStep, at += toStep) {
      DoubleVector even = DOUBLE.cast(DOUBLES.fromArray(packed, source));
      DoubleVector odd = DOUBLE.cast(DOUBLES.fromArray(packed, source + LONG_LANES));
      DoubleVector evenTop = DOUBLE.cast(even.add(ROUND_THIRD));
      DoubleVector oddTop = DOUBLE.cast(odd.add(ROUND_THIRD));
      DoubleVector evenRest = DOUBLE.cast(even.sub(evenTop.sub(ROUND_THIRD)));
      DoubleVector oddRest = DOUBLE.cast(odd.sub(oddTop.sub(ROUND_THIRD)));
      LongVector thirdEven = LONG.cast(LONG.cast(evenTop.reinterpretAsLongs()).and(LOW_INTS));
      LongVector thirdOdd =
          LONG.cast(LONG.cast(oddTop.reinterpretAsLongs()).lanewise(LSHL, Integer.SIZE));
      IntVector third = INT.cast(LONG.cast(thirdEven.or(thirdOdd)).reinterpretAsInts());
      DoubleVector evenMiddle = DOUBLE.cast(evenRest.add(ROUND_SECOND));
      DoubleVector oddMiddle = DOUBLE.cast(oddRest.add(ROUND_SECOND));
      LongVector secondEven = LONG.cast(LONG.cast(evenMiddle.reinterpretAsLongs()).and(LOW_INTS));
      LongVector secondOdd =
          LONG.cast(LONG.cast(oddMiddle.reinterpretAsLongs()).lanewise(LSHL, Integer.SIZE));
      IntVector second = INT.cast(LONG.cast(secondEven.or(secondOdd)).reinterpretAsInts());
      DoubleVector evenBottom = DOUBLE.cast(evenRest.add(ROUND_FIRST));
      DoubleVector oddBottom = DOUBLE.cast(oddRest.add(ROUND_FIRST));
      LongVector lowTwoEven = LONG.cast(LONG.cast(evenBottom.reinterpretAsLongs()).and(LOW_INTS));
      LongVector lowTwoOdd =
          LONG.cast(LONG.cast(oddBottom.reinterpretAsLongs()).lanewise(LSHL, Integer.SIZE));
      IntVector lowTwo = INT.cast(LONG.cast(lowTwoEven.or(lowTwoOdd)).reinterpretAsInts());
      IntVector first = INT.cast(lowTwo.sub(second.lanewise(LSHL, FIELD_BITS)));

      // The stores come last, where C2 may begin to put off inlining; see docs/kernels.md.
      first = INT.cast(INT.cast(INT.cast(INTS.fromArray(sums, at)).and(keep)).add(first));
      second = INT.cast(INT.cast(INT.cast(INTS.fromArray(sums, at + LANES)).and(keep)).add(second));
      third =
          INT.cast(INT.cast(INT.cast(INTS.fromArray(sums, at + 2 * LANES)).and(keep)).add(third));
      first.intoArray(sums, at);
      second.intoArray(sums, at + LANES);
      third.intoArray(sums, at + 2 * LANES);
    }
  }
}
