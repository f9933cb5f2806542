package dev.octet.internal.kernel.int8;

import dev.octet.internal.kernel.micro.MicroKernels;
import dev.octet.internal.kernel.micro.PortableMicroKernels;
import dev.octet.internal.kernel.micro.Rounding;
import dev.octet.internal.math.ByteScale;
import dev.octet.internal.math.Fma;
import dev.octet.internal.math.QuantMath;
import org.jspecify.annotations.Nullable;

/** The kernels in plain Java. The vector kernels use them for what is left after whole vectors. */
public final class PortableInt8Kernels implements Int8Kernels {
  @Override
  public MicroKernels micro() {
    return PortableMicroKernels.WIDEST;
  }

  @Override
  public @Nullable Int8GemmKernels gemm() {
    return null;
  }

  @Override
  public void quantize(float[] in, byte[] out, int from, int to, ByteScale scale) {
    float divisor = scale.scale();
    int zeroPoint = scale.zeroPoint();
    int least = scale.min();
    for (int i = from; i < to; i++) {
      out[i] = (byte) Rounding.round(in[i] / divisor, zeroPoint, least);
    }
  }

  @Override
  public void dequantize(byte[] in, float[] out, int from, int to, ByteScale scale) {
    for (int i = from; i < to; i++) {
      out[i] = scale.dequantize(in[i]);
    }
  }

  @Override
  public void extremes(float[] in, int from, int to, float[] out, int index) {
    float least = 0;
    float greatest = 0;
    for (int i = from; i < to; i++) {
      if (in[i] < least) {
        least = in[i];
      } else if (in[i] > greatest) {
        greatest = in[i];
      }
    }
    out[index] = least;
    out[index + 1] = greatest;
  }

  @Override
  public void add(
      byte[] first, byte[] second, byte[] out, int from, int to, QuantMath.Addition addition) {
    int mask = addition.output().mask();
    int least = addition.output().min();
    float firstRatio = addition.firstRatio();
    float secondRatio = addition.secondRatio();
    float offset = addition.offset();
    for (int i = from; i < to; i++) {
      float partial = Fma.fma((float) (second[i] & mask), secondRatio, offset);
      out[i] =
          (byte) Rounding.round(Fma.fma((float) (first[i] & mask), firstRatio, partial), 0, least);
    }
  }

  @Override
  public void multiply(
      byte[] first, byte[] second, byte[] out, int from, int to, QuantMath.Multiplication product) {
    for (int i = from; i < to; i++) {
      out[i] = product.apply(first[i], second[i]);
    }
  }

  @Override
  public BlockKernels blocks() {
    return BlockKernels.PORTABLE;
  }

  @Override
  public void lookUp(byte[] table, byte[] in, int from, byte[] out, int to, int count) {
    for (int i = 0; i < count; i++) {
      out[to + i] = table[in[from + i] & 0xFF];
    }
  }

  @Override
  public void maximum(
      byte[] in, int start, int[] taps, byte[] out, int offset, int count, boolean signed) {
    int mask = signed ? -1 : 0xFF;
    for (int i = 0; i < count; i++) {
      int greatest = Byte.MIN_VALUE;
      for (int tap : taps) {
        greatest = Math.max(greatest, in[start + tap + i] & mask);
      }
      out[offset + i] = (byte) greatest;
    }
  }
}
