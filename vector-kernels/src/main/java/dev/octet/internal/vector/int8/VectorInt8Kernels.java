package dev.octet.internal.vector.int8;

import static dev.octet.internal.vector.Species.FLOATS;
import static dev.octet.internal.vector.Species.LANES;
import static dev.octet.internal.vector.Species.OVERREAD;
import static dev.octet.internal.vector.Species.STRIP;

import dev.octet.internal.kernel.int8.BlockKernels;
import dev.octet.internal.kernel.int8.Int8GemmKernels;
import dev.octet.internal.kernel.int8.Int8Kernels;
import dev.octet.internal.kernel.int8.PortableInt8Kernels;
import dev.octet.internal.kernel.micro.MicroKernels;
import dev.octet.internal.math.ByteScale;
import dev.octet.internal.math.QuantMath;

/** The integer kernels on the Vector API. Plain loops take the ends of rows. */
public final class VectorInt8Kernels implements Int8Kernels {
  private static final PortableInt8Kernels REST = new PortableInt8Kernels();

  /** With smaller constants than this, no QLinearAdd comes near the end of int32. */
  private static final float TAME_ADDITION = 0x1p21f;

  /** The same for QLinearMul. */
  private static final float TAME_FACTOR = 0x1p14f;

  private final MicroKernels micro;
  private final Int8GemmKernels gemm = new VectorInt8Gemm();
  private final BlockKernels blocks = new VectorBlockKernels();

  public VectorInt8Kernels(MicroKernels micro) {
    this.micro = micro;
  }

  @Override
  public MicroKernels micro() {
    return micro;
  }

  @Override
  public BlockKernels blocks() {
    return blocks;
  }

  @Override
  public Int8GemmKernels gemm() {
    return gemm;
  }

  /** Returns how many of some elements whole vectors take, when they convert bytes. */
  private static int whole(int count) {
    return Math.max(0, count - OVERREAD) / LANES * LANES;
  }

  @Override
  public void quantize(float[] in, byte[] out, int from, int to, ByteScale scale) {
    int end = from + whole(to - from);
    ByteLoops.quantize(in, out, from, end, scale.scale(), scale.zeroPoint(), scale.min());
    REST.quantize(in, out, end, to, scale);
  }

  @Override
  public void dequantize(byte[] in, float[] out, int from, int to, ByteScale scale) {
    int end = from + whole(to - from);
    ByteLoops.dequantize(in, out, from, end, scale.mask(), scale.zeroPoint(), scale.scale());
    REST.dequantize(in, out, end, to, scale);
  }

  @Override
  public void extremes(float[] in, int from, int to, float[] out, int index) {
    int end = from + FLOATS.loopBound(to - from);
    long sizes = ByteLoops.extremes(in, from, end);
    float greatest = Float.intBitsToFloat((int) (sizes >>> Integer.SIZE));
    float least = -Float.intBitsToFloat((int) sizes);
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
    int end = isTame(addition) ? from + whole(to - from) : from;
    ByteLoops.add(
        first, second, out, from, end, addition, addition.output().mask(), addition.output().min());
    REST.add(first, second, out, end, to, addition);
  }

  @Override
  public void multiply(
      byte[] first, byte[] second, byte[] out, int from, int to, QuantMath.Multiplication product) {
    int end = Math.abs(product.factor()) < TAME_FACTOR ? from + whole(to - from) : from;
    ByteLoops.multiply(
        first, second, out, from, end, product, product.output().mask(), product.output().min());
    REST.multiply(first, second, out, end, to, product);
  }

  @Override
  public void lookUp(byte[] table, byte[] in, int from, byte[] out, int to, int count) {
    int whole = ShuffledTables.share(count);
    if (whole > 0) {
      ShuffledTables.lookUp(table, in, from, out, to, whole);
    }
    REST.lookUp(table, in, from + whole, out, to + whole, count - whole);
  }

  @Override
  public void maximum(
      byte[] in, int start, int[] taps, byte[] out, int offset, int count, boolean signed) {
    if (count < STRIP) {
      REST.maximum(in, start, taps, out, offset, count, signed);
      return;
    }
    ByteLoops.maximum(in, start, taps, out, offset, count, signed ? 0 : Byte.MIN_VALUE);
  }

  private static boolean isTame(QuantMath.Addition addition) {
    return Math.abs(addition.firstRatio())
            + Math.abs(addition.secondRatio())
            + Math.abs(addition.offset())
        < TAME_ADDITION;
  }
}
