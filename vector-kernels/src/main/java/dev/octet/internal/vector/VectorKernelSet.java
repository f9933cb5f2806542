package dev.octet.internal.vector;

import dev.octet.OctetException;
import dev.octet.internal.kernel.KernelSet;
import dev.octet.internal.vector.f32.VectorFloatKernels;
import dev.octet.internal.vector.int8.VectorInt8Kernels;

/** The entry point that {@code core} loads by name. */
public final class VectorKernelSet {
  private VectorKernelSet() {}

  public static KernelSet create() {
    if (Width.BITS < 128) {
      throw new OctetException("this CPU has no vectors of 128 bits");
    }
    return new KernelSet("vector-" + Width.BITS, new VectorInt8Kernels(), new VectorFloatKernels());
  }
}
