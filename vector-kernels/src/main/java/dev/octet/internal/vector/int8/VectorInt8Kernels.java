package dev.octet.internal.vector.int8;

import static dev.octet.internal.kernel.int8.PortableInt8Kernels.ROUNDER;
import static dev.octet.internal.kernel.int8.PortableInt8Kernels.ROUNDER_BITS;
import static dev.octet.internal.kernel.int8.Sums.STRIDE;
import static dev.octet.internal.vector.int8.Species.BRIDGE;
import static dev.octet.internal.vector.int8.Species.BYTES;
import static dev.octet.internal.vector.int8.Species.FEW_BYTES;
import static dev.octet.internal.vector.int8.Species.FLOATS;
import static dev.octet.internal.vector.int8.Species.FROM_BRIDGE;
import static dev.octet.internal.vector.int8.Species.FROM_INTS;
import static dev.octet.internal.vector.int8.Species.INTS;
import static dev.octet.internal.vector.int8.Species.LANES;
import static dev.octet.internal.vector.int8.Species.OVERREAD;
import static dev.octet.internal.vector.int8.Species.STRIP;
import static dev.octet.internal.vector.int8.Species.TO_BRIDGE;
import static dev.octet.internal.vector.int8.Species.TO_INTS;
import static jdk.incubator.vector.VectorOperators.I2F;
import static jdk.incubator.vector.VectorOperators.MAX;
import static jdk.incubator.vector.VectorOperators.XOR;

import dev.octet.internal.kernel.int8.BlockKernels;
import dev.octet.internal.kernel.int8.Int8Kernels;
import dev.octet.internal.kernel.int8.OutputStage;
import dev.octet.internal.kernel.int8.PortableInt8Kernels;
import dev.octet.internal.kernel.int8.Sums;
import dev.octet.internal.kernel.int8.TileKernels;
import dev.octet.internal.math.ByteScale;
import dev.octet.internal.math.QuantMath;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/**
 * The integer kernels on the Vector API.
 *
 * <p>Floats are rounded by adding {@link PortableInt8Kernels#ROUNDER}, since JDK 17 has no vector
 * conversion to int, and clamped as ints, whose order is then the floats' own. Java's minimum and
 * maximum of floats cost several instructions each.
 */
public final class VectorInt8Kernels implements Int8Kernels {
  private static final PortableInt8Kernels REST = new PortableInt8Kernels();

  /** With smaller constants than this, no QLinearAdd comes near the end of int32. */
  private static final float TAME_ADDITION = 0x1p21f;

  /** The same for QLinearMul. */
  private static final float TAME_FACTOR = 0x1p14f;

  private final TileKernels tiles = new VectorTiles();
  private final BlockKernels blocks = new VectorBlockKernels();

  @Override
  public BlockKernels blocks() {
    return blocks;
  }

  @Override
  public TileKernels tiles() {
    return tiles;
  }

  /** Returns how many of some elements whole vectors take, when they convert bytes. */
  private static int whole(int count) {
    return Math.max(0, count - OVERREAD) / LANES * LANES;
  }

  @Override
  public void quantize(float[] in, byte[] out, int from, int to, ByteScale scale) {
    float divisor = scale.scale();
    int zeroPoint = scale.zeroPoint();
    int least = ROUNDER_BITS + scale.min() - zeroPoint;
    int greatest = ROUNDER_BITS + scale.max() - zeroPoint;
    int end = from + whole(to - from);
    for (int i = from; i < end; i += LANES) {
      FloatVector steps = FloatVector.fromArray(FLOATS, in, i).div(divisor).add(ROUNDER);
      IntVector bits = steps.reinterpretAsInts();
      // Only a NaN has bits above infinity's; this gives it the sign that sends it to the least.
      IntVector ordered = bits.or(bits.add(0x007FFFFF).and(Integer.MIN_VALUE));
      IntVector value = ordered.max(least).min(greatest).add(zeroPoint);
      ((ByteVector)
              value.convertShape(FROM_INTS, BRIDGE, 0).convertShape(FROM_BRIDGE, FEW_BYTES, 0))
          .intoArray(out, i);
    }
    REST.quantize(in, out, end, to, scale);
  }

  @Override
  public void dequantize(byte[] in, float[] out, int from, int to, ByteScale scale) {
    int mask = scale.mask();
    int zeroPoint = scale.zeroPoint();
    float factor = scale.scale();
    int end = from + whole(to - from);
    for (int i = from; i < end; i += LANES) {
      ByteVector bytes = ByteVector.fromArray(FEW_BYTES, in, i);
      IntVector steps =
          ((IntVector) bytes.convertShape(TO_BRIDGE, BRIDGE, 0).convertShape(TO_INTS, INTS, 0))
              .and(mask)
              .sub(zeroPoint);
      ((FloatVector) steps.convert(I2F, 0)).mul(factor).intoArray(out, i);
    }
    REST.dequantize(in, out, end, to, scale);
  }

  /**
   * The bits of positive floats are in order as ints, and so are negative ones' without the sign.
   */
  @Override
  public void extremes(float[] in, int from, int to, float[] out, int index) {
    IntVector positive = IntVector.zero(INTS);
    IntVector negative = positive;
    int end = from + FLOATS.loopBound(to - from);
    for (int i = from; i < end; i += LANES) {
      IntVector bits = FloatVector.fromArray(FLOATS, in, i).reinterpretAsInts();
      positive = positive.max(bits);
      negative = negative.max(bits.lanewise(XOR, Integer.MIN_VALUE));
    }
    float greatest = Float.intBitsToFloat(positive.reduceLanes(MAX));
    float least = -Float.intBitsToFloat(negative.reduceLanes(MAX));
    if (Float.isNaN(least) || Float.isNaN(greatest)) {
      REST.extremes(in, from, to, out, index);
      return;
    }
    REST.extremes(in, end, to, out, index);
    out[index] = least < out[index] ? least : out[index];
    out[index + 1] = Math.max(greatest, out[index + 1]);
  }

  @Override
  public void add(
      byte[] first, byte[] second, byte[] out, int from, int to, QuantMath.Addition addition) {
    float size =
        Math.abs(addition.firstRatio())
            + Math.abs(addition.secondRatio())
            + Math.abs(addition.offset());
    int end = size < TAME_ADDITION ? from + whole(to - from) : from;
    FloatVector firstRatio = FloatVector.broadcast(FLOATS, addition.firstRatio());
    FloatVector secondRatio = FloatVector.broadcast(FLOATS, addition.secondRatio());
    FloatVector offset = FloatVector.broadcast(FLOATS, addition.offset());
    int mask = addition.output().mask();
    int least = ROUNDER_BITS + addition.output().min();
    int greatest = ROUNDER_BITS + addition.output().max();
    for (int i = from; i < end; i += LANES) {
      IntVector a =
          (IntVector)
              ByteVector.fromArray(FEW_BYTES, first, i)
                  .convertShape(TO_BRIDGE, BRIDGE, 0)
                  .convertShape(TO_INTS, INTS, 0);
      IntVector b =
          (IntVector)
              ByteVector.fromArray(FEW_BYTES, second, i)
                  .convertShape(TO_BRIDGE, BRIDGE, 0)
                  .convertShape(TO_INTS, INTS, 0);
      FloatVector partial = ((FloatVector) b.and(mask).convert(I2F, 0)).fma(secondRatio, offset);
      FloatVector sum = ((FloatVector) a.and(mask).convert(I2F, 0)).fma(firstRatio, partial);
      IntVector value = sum.add(ROUNDER).reinterpretAsInts().max(least).min(greatest);
      ((ByteVector)
              value.convertShape(FROM_INTS, BRIDGE, 0).convertShape(FROM_BRIDGE, FEW_BYTES, 0))
          .intoArray(out, i);
    }
    REST.add(first, second, out, end, to, addition);
  }

  @Override
  public void multiply(
      byte[] first, byte[] second, byte[] out, int from, int to, QuantMath.Multiplication product) {
    float factor = product.factor();
    int end = Math.abs(factor) < TAME_FACTOR ? from + whole(to - from) : from;
    int firstZero = product.firstZero();
    int secondZero = product.secondZero();
    float zeroPoint = (float) product.output().zeroPoint();
    int mask = product.output().mask();
    int least = ROUNDER_BITS + product.output().min();
    int greatest = ROUNDER_BITS + product.output().max();
    for (int i = from; i < end; i += LANES) {
      IntVector a =
          (IntVector)
              ByteVector.fromArray(FEW_BYTES, first, i)
                  .convertShape(TO_BRIDGE, BRIDGE, 0)
                  .convertShape(TO_INTS, INTS, 0);
      IntVector b =
          (IntVector)
              ByteVector.fromArray(FEW_BYTES, second, i)
                  .convertShape(TO_BRIDGE, BRIDGE, 0)
                  .convertShape(TO_INTS, INTS, 0);
      IntVector steps = a.and(mask).sub(firstZero).mul(b.and(mask).sub(secondZero));
      FloatVector real = ((FloatVector) steps.convert(I2F, 0)).mul(factor).add(zeroPoint);
      IntVector value = real.add(ROUNDER).reinterpretAsInts().max(least).min(greatest);
      ((ByteVector)
              value.convertShape(FROM_INTS, BRIDGE, 0).convertShape(FROM_BRIDGE, FEW_BYTES, 0))
          .intoArray(out, i);
    }
    REST.multiply(first, second, out, end, to, product);
  }

  @Override
  public void maximum(
      byte[] in, int start, int[] taps, byte[] out, int offset, int count, boolean signed) {
    if (count < STRIP) {
      REST.maximum(in, start, taps, out, offset, count, signed);
      return;
    }
    ByteVector flip = ByteVector.broadcast(BYTES, signed ? 0 : Byte.MIN_VALUE);
    for (int next = 0; next < count; next += STRIP) {
      int i = Math.min(next, count - STRIP);
      ByteVector greatest = ByteVector.broadcast(BYTES, Byte.MIN_VALUE);
      for (int tap : taps) {
        greatest =
            greatest.max(ByteVector.fromArray(BYTES, in, start + i + tap).lanewise(XOR, flip));
      }
      greatest.lanewise(XOR, flip).intoArray(out, offset + i);
    }
  }

  @Override
  public void requantize(Sums sums, OutputStage.Requantized stage) {
    int count = stage.isFinite() ? whole(sums.columns) : 0;
    requantize(sums, stage, count);
    if (count < sums.columns) {
      REST.requantize(sums, stage, count);
    }
  }

  /** Apart from the choice of a tail, so that the first tail does not undo its compilation. */
  private static void requantize(Sums sums, OutputStage.Requantized stage, int count) {
    int[] values = sums.values;
    byte[] out = stage.out();
    int zeroPoint = stage.scale().zeroPoint();
    int least = ROUNDER_BITS + stage.scale().min() - zeroPoint;
    int greatest = ROUNDER_BITS + stage.scale().max() - zeroPoint;
    int stride = stage.stride();
    // Two vectors of columns go down all the rows; at an odd end the second repeats the first.
    for (int left = 0; left < count; left += 2 * LANES) {
      int second = left + LANES < count ? LANES : 0;
      int column = sums.firstColumn + left;
      IntVector bias0 = IntVector.fromArray(INTS, stage.biases(), column);
      IntVector bias1 = IntVector.fromArray(INTS, stage.biases(), column + second);
      FloatVector factor0 = FloatVector.fromArray(FLOATS, stage.multipliers(), column);
      FloatVector factor1 = FloatVector.fromArray(FLOATS, stage.multipliers(), column + second);
      int to = stage.offset() + sums.firstRow * stride + column;
      int end = sums.offset + left + sums.rows * STRIDE;
      for (int from = sums.offset + left; from < end; from += STRIDE, to += stride) {
        IntVector sum0 = IntVector.fromArray(INTS, values, from).add(bias0);
        IntVector sum1 = IntVector.fromArray(INTS, values, from + second).add(bias1);
        FloatVector steps0 = ((FloatVector) sum0.convert(I2F, 0)).mul(factor0).add(ROUNDER);
        FloatVector steps1 = ((FloatVector) sum1.convert(I2F, 0)).mul(factor1).add(ROUNDER);
        IntVector value0 = steps0.reinterpretAsInts().max(least).min(greatest).add(zeroPoint);
        IntVector value1 = steps1.reinterpretAsInts().max(least).min(greatest).add(zeroPoint);
        ((ByteVector)
                value0.convertShape(FROM_INTS, BRIDGE, 0).convertShape(FROM_BRIDGE, FEW_BYTES, 0))
            .intoArray(out, to);
        ((ByteVector)
                value1.convertShape(FROM_INTS, BRIDGE, 0).convertShape(FROM_BRIDGE, FEW_BYTES, 0))
            .intoArray(out, to + second);
      }
    }
  }

  @Override
  public void rescale(Sums sums, OutputStage.Rescaled stage) {
    int count = INTS.loopBound(sums.columns);
    rescale(sums, stage, count);
    if (count < sums.columns) {
      REST.rescale(sums, stage, count);
    }
  }

  private static void rescale(Sums sums, OutputStage.Rescaled stage, int count) {
    int[] values = sums.values;
    int[] biases = stage.biases();
    float[] multipliers = stage.multipliers();
    float[] addends = stage.addends();
    float[] out = stage.out();
    int first = sums.firstColumn;
    for (int row = 0; row < sums.rows; row++) {
      int source = sums.offset + row * STRIDE - first;
      int target = stage.offset() + (sums.firstRow + row) * stage.stride();
      for (int i = first; i < first + count; i += LANES) {
        IntVector sum =
            IntVector.fromArray(INTS, values, source + i).add(IntVector.fromArray(INTS, biases, i));
        ((FloatVector) sum.convert(I2F, 0))
            .mul(FloatVector.fromArray(FLOATS, multipliers, i))
            .add(FloatVector.fromArray(FLOATS, addends, i))
            .intoArray(out, target + i);
      }
    }
  }
}
