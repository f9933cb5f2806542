package dev.octet.internal.vector;

import dev.octet.OctetException;
import dev.octet.internal.kernel.Drill;
import dev.octet.internal.kernel.KernelSet;
import dev.octet.internal.vector.f32.FloatDrills;
import dev.octet.internal.vector.f32.VectorFloatKernels;
import dev.octet.internal.vector.int8.Int8Drills;
import dev.octet.internal.vector.int8.VectorInt8Kernels;
import java.util.ArrayList;
import java.util.List;

/** The entry point that {@code core} loads by name. */
public final class VectorKernelSet {
  private VectorKernelSet() {}

  public static KernelSet create() {
    if (Width.BITS < 128) {
      throw new OctetException("this CPU has no vectors of 128 bits");
    }
    return new KernelSet(
        "vector-" + Width.BITS,
        new VectorInt8Kernels(),
        new VectorFloatKernels(),
        () -> drills(Width.HAS_32_REGISTERS));
  }

  static List<Drill> drills(boolean has32Registers) {
    List<Drill> drills = new ArrayList<>(new Int8Drills(has32Registers).all());
    drills.addAll(new FloatDrills(has32Registers).all());
    return drills;
  }
}
