package dev.octet.internal.op.quantized;

import dev.octet.internal.kernel.int8.Elementwise;
import dev.octet.internal.kernel.int8.Int8Kernels;
import dev.octet.internal.math.ByteScale;
import dev.octet.internal.parallel.Scratch;
import dev.octet.internal.parallel.Workers;
import dev.octet.internal.tensor.NdArray;

/** Functions of one 8-bit value, as the 256 results that {@link Elementwise#lookUp} indexes. */
final class Tables {
  static final int SIZE = 256;

  /** A function of real values. */
  @FunctionalInterface
  interface RealFunction {
    float apply(float value);
  }

  private Tables() {}

  /** Returns the table that dequantizes, applies a function and quantizes. */
  static byte[] of(ByteScale in, RealFunction function, ByteScale out, Scratch scratch, int slot) {
    byte[] table = scratch.bytes(slot, SIZE);
    for (int i = 0; i < SIZE; i++) {
      table[i] = out.quantize(function.apply(in.dequantize((byte) i)));
    }
    return table;
  }

  /** Returns the table that changes only the scale. */
  static byte[] rescaling(ByteScale in, ByteScale out, Scratch scratch, int slot) {
    return of(in, value -> value, out, scratch, slot);
  }

  static void apply(Int8Kernels kernels, byte[] table, NdArray in, NdArray out, Workers workers) {
    Elementwise.forEach(
        out.count(),
        workers,
        (from, to) -> kernels.lookUp(table, in.bytes(), from, out.bytes(), from, to - from));
  }
}
