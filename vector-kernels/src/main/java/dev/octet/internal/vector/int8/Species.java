package dev.octet.internal.vector.int8;

import dev.octet.internal.vector.Width;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/**
 * The vector types of the integer kernels.
 *
 * <p>No vector in this package is passed to or returned from a method of ours. JDK 17 stops
 * inlining such helpers in a method with many vector operations, and then allocates every vector.
 * That is why the kernels repeat themselves.
 */
final class Species {
  static final VectorSpecies<Byte> BYTES = Width.SHAPE.withLanes(byte.class);
  static final VectorSpecies<Short> SHORTS = Width.SHAPE.withLanes(short.class);
  static final VectorSpecies<Integer> INTS = Width.SHAPE.withLanes(int.class);
  static final VectorSpecies<Float> FLOATS = Width.SHAPE.withLanes(float.class);

  static final int LANES = INTS.length();
  static final int SHORT_LANES = SHORTS.length();
  static final int STRIP = BYTES.length();

  /** The bytes that convert to or from a vector of ints. There is no species of 32 bits. */
  static final VectorSpecies<Byte> FEW_BYTES =
      VectorShape.forBitSize(Math.max(Long.SIZE, LANES * Byte.SIZE)).withLanes(byte.class);

  /** The bytes beyond {@link #LANES} that a load or store of {@link #FEW_BYTES} touches. */
  static final int OVERREAD = FEW_BYTES.length() - LANES;

  private Species() {}
}
