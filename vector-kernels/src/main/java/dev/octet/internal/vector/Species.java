package dev.octet.internal.vector;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorOperators.Conversion;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/**
 * The vector types of the kernels.
 *
 * <p>No vector is passed to or returned from a method of ours. JDK 17 stops inlining such helpers
 * in a method with many vector operations, and then allocates every vector.
 *
 * <p>Each species has its class beside it. A kernel casts to it whatever the Vector API returns
 * under a vaguer class: loads, broadcasts, conversions and values that went round a loop. The cast
 * costs nothing, and lets the JIT compile the kernel without having profiled the API first.
 */
public final class Species {
  public static final VectorSpecies<Byte> BYTES = Width.SHAPE.withLanes(byte.class);
  public static final VectorSpecies<Short> SHORTS = Width.SHAPE.withLanes(short.class);
  public static final VectorSpecies<Integer> INTS = Width.SHAPE.withLanes(int.class);
  public static final VectorSpecies<Float> FLOATS = Width.SHAPE.withLanes(float.class);

  public static final VectorSpecies<Long> LONGS = Width.SHAPE.withLanes(long.class);
  public static final VectorSpecies<Double> DOUBLES = Width.SHAPE.withLanes(double.class);

  public static final Class<? extends ByteVector> BYTE =
      BYTES.vectorType().asSubclass(ByteVector.class);
  public static final Class<? extends ShortVector> SHORT =
      SHORTS.vectorType().asSubclass(ShortVector.class);
  public static final Class<? extends IntVector> INT =
      INTS.vectorType().asSubclass(IntVector.class);
  public static final Class<? extends LongVector> LONG =
      LONGS.vectorType().asSubclass(LongVector.class);
  public static final Class<? extends FloatVector> FLOAT =
      FLOATS.vectorType().asSubclass(FloatVector.class);
  public static final Class<? extends DoubleVector> DOUBLE =
      DOUBLES.vectorType().asSubclass(DoubleVector.class);

  public static final int LONG_LANES = LONGS.length();

  public static final int LANES = INTS.length();
  public static final int SHORT_LANES = SHORTS.length();
  public static final int STRIP = BYTES.length();

  /** The bytes that convert to or from a vector of ints. There is no species of 32 bits. */
  public static final VectorSpecies<Byte> FEW_BYTES =
      VectorShape.forBitSize(Math.max(Long.SIZE, LANES * Byte.SIZE)).withLanes(byte.class);

  /** The bytes beyond {@link #LANES} that a load or store of {@link #FEW_BYTES} touches. */
  public static final int OVERREAD = FEW_BYTES.length() - LANES;

  /**
   * What bytes and ints convert through. On NEON, JDK 17 compiles no conversion of four bytes, so
   * it is shorts at 128 bits; at other widths it is ints, and one of the two steps does nothing.
   */
  public static final VectorSpecies<Number> BRIDGE = asNumbers(OVERREAD > 0 ? SHORTS : INTS);

  public static final Class<? extends ByteVector> FEW =
      FEW_BYTES.vectorType().asSubclass(ByteVector.class);
  public static final Class<? extends Vector<Number>> BRIDGED = BRIDGE.vectorType();

  public static final Conversion<Byte, Number> TO_BRIDGE =
      Conversion.ofCast(byte.class, BRIDGE.elementType());
  public static final Conversion<Number, Integer> TO_INTS =
      Conversion.ofCast(BRIDGE.elementType(), int.class);
  public static final Conversion<Integer, Number> FROM_INTS =
      Conversion.ofCast(int.class, BRIDGE.elementType());
  public static final Conversion<Number, Byte> FROM_BRIDGE =
      Conversion.ofCast(BRIDGE.elementType(), byte.class);

  /** The bytes that convert to a vector of shorts. */
  public static final VectorSpecies<Byte> HALF_BYTES =
      VectorShape.forBitSize(Width.BITS / 2).withLanes(byte.class);

  public static final Class<? extends ByteVector> HALF =
      HALF_BYTES.vectorType().asSubclass(ByteVector.class);

  /** At 128 bits, four bytes move as one int, and these spread them over the lanes and back. */
  public static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  public static final IntVector BYTE_PLACES = ints(lane -> lane * Byte.SIZE);
  public static final IntVector BYTE_LIFTS = ints(lane -> (Integer.BYTES - 1 - lane) * Byte.SIZE);
  public static final IntVector LOW_BYTES = ints(lane -> 0xFF);

  private Species() {}

  /** Returns the part of {@code n} ints or floats that whole vectors cover. */
  public static int whole(int n) {
    return n & -LANES;
  }

  private static IntVector ints(IntUnaryOperator ofLane) {
    int[] values = new int[LANES];
    Arrays.setAll(values, ofLane);
    return IntVector.fromArray(INTS, values, 0);
  }

  @SuppressWarnings("unchecked") // The element type serves only to link the two steps.
  private static VectorSpecies<Number> asNumbers(VectorSpecies<? extends Number> species) {
    return (VectorSpecies<Number>) species;
  }
}
