package dev.octet.internal.vector.int8;

import static dev.octet.internal.kernel.int8.TileKernels.DENSE_DEPTH;
import static dev.octet.internal.kernel.int8.TileKernels.GROUP;
import static dev.octet.internal.vector.int8.Species.BRIDGE;
import static dev.octet.internal.vector.int8.Species.BYTES;
import static dev.octet.internal.vector.int8.Species.FEW_BYTES;
import static dev.octet.internal.vector.int8.Species.INTS;
import static dev.octet.internal.vector.int8.Species.LANES;
import static dev.octet.internal.vector.int8.Species.OVERREAD;
import static dev.octet.internal.vector.int8.Species.SHORTS;
import static dev.octet.internal.vector.int8.Species.SHORT_LANES;
import static dev.octet.internal.vector.int8.Species.STRIP;
import static dev.octet.internal.vector.int8.Species.TO_BRIDGE;
import static dev.octet.internal.vector.int8.Species.TO_INTS;
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.I2F;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;

import dev.octet.internal.kernel.int8.Rows;
import dev.octet.internal.kernel.int8.Strip;
import dev.octet.internal.kernel.int8.WideRows;
import dev.octet.internal.math.ByteScale;
import java.util.stream.IntStream;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;

/** Turns bytes into the operands of the tiles. */
final class Widening {
  /** For each channel of a group, its bit in the upper half of an int. */
  private static final int[] CHANNEL_BITS =
      IntStream.range(0, GROUP).map(channel -> 1 << (Short.SIZE + channel)).toArray();

  private static final int NORM_SHIFT = Integer.numberOfTrailingZeros(WideRows.NORM_UNIT);

  private Widening() {}

  static void toPairs(Rows source, int[] starts, int shift, int channels, WideRows target) {
    int groups = (channels + GROUP - 1) / GROUP;
    int mask = source.scale().mask();
    int zeroPoint = source.scale().zeroPoint();
    byte[] data = source.data();
    for (int i = 0; i < target.slots; i++) {
      int start = starts[i] + shift;
      int slot = target.firstSlot + i;
      if (start <= data.length - groups * GROUP - OVERREAD) {
        rowToPairs(data, start, groups, mask, zeroPoint, target, slot);
      } else {
        rowToPairs(copyOfEnd(data, start, target), 0, groups, mask, zeroPoint, target, slot);
      }
    }
  }

  private static void rowToPairs(
      byte[] data, int start, int groups, int mask, int zeroPoint, WideRows target, int slot) {
    int[] pairs = target.pairs;
    int offset = slot * target.depth;
    int norm = 0;
    long nonzero = 0;
    for (int group = 0; group < groups; group++) {
      int from = start + group * GROUP;
      int to = offset + group * GROUP;
      long halves = vectorToPairs(data, from, mask, zeroPoint, pairs, to, 0);
      if (LANES < GROUP) {
        halves += vectorToPairs(data, from, mask, zeroPoint, pairs, to, LANES);
      }
      if (2 * LANES < GROUP) {
        halves += vectorToPairs(data, from, mask, zeroPoint, pairs, to, 2 * LANES);
        halves += vectorToPairs(data, from, mask, zeroPoint, pairs, to, 3 * LANES);
      }
      int summary = (int) (halves + (halves >>> Integer.SIZE));
      norm += summary & 0xFFFF;
      nonzero |= (long) (summary >>> Short.SIZE) << group * GROUP;
      target.norms[slot * WideRows.NORMS + group + 1] = norm;
    }
    target.masks[slot] = nonzero;
  }

  /**
   * Returns two ints whose sum has the channels' norm in its lower half and their mask in its
   * upper. x86 reduces longs in half the instructions of ints.
   */
  private static long vectorToPairs(
      byte[] data, int from, int mask, int zeroPoint, int[] pairs, int to, int lane) {
    ByteVector bytes = ByteVector.fromArray(FEW_BYTES, data, from + lane);
    IntVector value =
        ((IntVector) bytes.convertShape(TO_BRIDGE, BRIDGE, 0).convertShape(TO_INTS, INTS, 0))
            .and(mask)
            .sub(zeroPoint);
    value.and(0xFFFF).or(value.lanewise(LSHL, Short.SIZE)).intoArray(pairs, to + lane);
    IntVector units = value.mul(value).add(WideRows.NORM_UNIT - 1).lanewise(LSHR, NORM_SHIFT);
    IntVector bits = units.min(1).mul(IntVector.fromArray(INTS, CHANNEL_BITS, lane));
    return units.add(bits).reinterpretAsLongs().reduceLanes(ADD);
  }

  static void toFloats(Rows source, int[] starts, int shift, int channels, WideRows target) {
    int padded = (channels + GROUP - 1) / GROUP * GROUP;
    int mask = source.scale().mask();
    int zeroPoint = source.scale().zeroPoint();
    for (int i = 0; i < target.slots; i++) {
      byte[] data = source.data();
      int start = starts[i] + shift;
      if (start > data.length - padded - OVERREAD) {
        data = copyOfEnd(data, start, target);
        start = 0;
      }
      int offset = (target.firstSlot + i) * DENSE_DEPTH;
      for (int channel = 0; channel < padded; channel += GROUP) {
        groupToFloats(data, start + channel, mask, zeroPoint, target.floats, offset + channel);
      }
    }
  }

  /** Spelled out, because setting up a loop of two trips costs more than the trips. */
  private static void groupToFloats(
      byte[] data, int from, int mask, int zeroPoint, float[] out, int to) {
    vectorToFloats(data, from, mask, zeroPoint, out, to);
    if (LANES < GROUP) {
      vectorToFloats(data, from + LANES, mask, zeroPoint, out, to + LANES);
    }
    if (2 * LANES < GROUP) {
      vectorToFloats(data, from + 2 * LANES, mask, zeroPoint, out, to + 2 * LANES);
      vectorToFloats(data, from + 3 * LANES, mask, zeroPoint, out, to + 3 * LANES);
    }
  }

  private static void vectorToFloats(
      byte[] data, int from, int mask, int zeroPoint, float[] out, int to) {
    ByteVector bytes = ByteVector.fromArray(FEW_BYTES, data, from);
    IntVector value =
        ((IntVector) bytes.convertShape(TO_BRIDGE, BRIDGE, 0).convertShape(TO_INTS, INTS, 0))
            .and(mask)
            .sub(zeroPoint);
    ((FloatVector) value.convert(I2F, 0)).intoArray(out, to);
  }

  /** Whole vectors would read past the array here, so they read a copy with room to spare. */
  private static byte[] copyOfEnd(byte[] data, int start, WideRows target) {
    System.arraycopy(data, start, target.spare, 0, data.length - start);
    return target.spare;
  }

  static void pixels(Rows source, int start, int step, int pixels, float[] out, int offset) {
    ByteScale scale = source.scale();
    byte[] data = source.data();
    int mask = scale.mask();
    int zeroPoint = scale.zeroPoint();
    int last = start + (pixels - 1) * step;
    int whole = OVERREAD > 0 && last + GROUP + OVERREAD > data.length ? pixels - 1 : pixels;
    for (int to = offset, from = start; to < offset + whole * GROUP; to += GROUP, from += step) {
      groupToFloats(data, from, mask, zeroPoint, out, to);
    }
    for (int channel = 0; whole < pixels && channel < GROUP; channel++) {
      out[offset + whole * GROUP + channel] = scale.steps(data[last + channel]);
    }
  }

  static void strip(Strip strip, int first, int depth, short[] panel, int offset, int stride) {
    byte[] values = strip.values();
    ShortVector evenZeros = ShortVector.fromArray(SHORTS, strip.zeroPoints(), 0);
    ShortVector oddZeros = ShortVector.fromArray(SHORTS, strip.zeroPoints(), SHORT_LANES);
    int end = (first + depth) * STRIP;
    for (int from = first * STRIP, to = offset; from < end; from += STRIP, to += stride) {
      ShortVector row = ByteVector.fromArray(BYTES, values, from).reinterpretAsShorts();
      row.lanewise(LSHL, 8).lanewise(ASHR, 8).sub(evenZeros).intoArray(panel, to);
      row.lanewise(ASHR, 8).sub(oddZeros).intoArray(panel, to + SHORT_LANES);
    }
  }

  static void strip(Strip strip, int first, int depth, float[] panel, int offset) {
    byte[] values = strip.values();
    for (int half = 0; half < 2; half++) {
      ShortVector zeros = ShortVector.fromArray(SHORTS, strip.zeroPoints(), half * SHORT_LANES);
      int lift = half == 0 ? 8 : 0;
      for (int k = 0; k < depth; k++) {
        ShortVector row =
            ByteVector.fromArray(BYTES, values, (first + k) * STRIP).reinterpretAsShorts();
        IntVector two = row.lanewise(LSHL, lift).lanewise(ASHR, 8).sub(zeros).reinterpretAsInts();
        int to = k * SHORT_LANES + (offset + half * DENSE_DEPTH * SHORT_LANES);
        ((FloatVector) two.lanewise(LSHL, 16).lanewise(ASHR, 16).convert(I2F, 0))
            .intoArray(panel, to);
        ((FloatVector) two.lanewise(ASHR, 16).convert(I2F, 0)).intoArray(panel, to + LANES);
      }
    }
  }
}
