package dev.octet.internal.kernel.int8;

import dev.octet.internal.kernel.micro.MicroKernels;
import dev.octet.internal.math.ByteScale;
import dev.octet.internal.math.QuantMath;
import org.jspecify.annotations.Nullable;

/** The inner loops on 8-bit tensors. Every implementation gives the bits of {@link QuantMath}. */
public interface Int8Kernels {
  MicroKernels micro();

  /** Returns what GEMMs on vectors need, or null if plain Java multiplies whole rows. */
  @Nullable Int8GemmKernels gemm();

  BlockKernels blocks();

  /** Quantizes the elements in a range to the same range of the output. */
  void quantize(float[] in, byte[] out, int from, int to, ByteScale scale);

  void dequantize(byte[] in, float[] out, int from, int to, ByteScale scale);

  /**
   * Writes the least and the greatest of zero and a range's numbers at an index; NaN is skipped.
   */
  void extremes(float[] in, int from, int to, float[] out, int index);

  /** QLinearAdd on a range of all three arrays. The output must not be one of the operands. */
  void add(byte[] first, byte[] second, byte[] out, int from, int to, QuantMath.Addition addition);

  /** QLinearMul on a range of all three arrays. */
  void multiply(
      byte[] first, byte[] second, byte[] out, int from, int to, QuantMath.Multiplication product);

  /** Replaces each byte by the entry that it indexes as an unsigned number. */
  void lookUp(byte[] table, byte[] in, int from, byte[] out, int to, int count);

  /** Writes the elementwise maximum of the runs that lie at each tap from a start. */
  void maximum(byte[] in, int start, int[] taps, byte[] out, int offset, int count, boolean signed);
}
