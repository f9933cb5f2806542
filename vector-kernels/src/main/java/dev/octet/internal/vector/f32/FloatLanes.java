package dev.octet.internal.vector.f32;

import dev.octet.internal.vector.Width;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;

/** The one vector shape that all float kernels use. */
final class FloatLanes {
  static final VectorSpecies<Float> SPECIES = VectorSpecies.of(float.class, Width.SHAPE);

  static final VectorSpecies<Integer> INTS = SPECIES.withLanes(int.class);

  /** Casting to these tells the JIT a vector's class before it has profiled the Vector API. */
  static final Class<? extends FloatVector> FLOAT =
      SPECIES.vectorType().asSubclass(FloatVector.class);

  static final Class<? extends IntVector> INT = INTS.vectorType().asSubclass(IntVector.class);

  static final int LANES = SPECIES.length();

  private FloatLanes() {}

  /** The part of {@code n} elements that whole vectors cover. */
  static int whole(int n) {
    return n & -LANES;
  }

  /** For static constants only: a vector that a call returns inside a kernel may be boxed. */
  static FloatVector constant(float value) {
    return FloatVector.broadcast(SPECIES, value);
  }
}
