package dev.octet;

import dev.octet.internal.Bridge;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable row-major array of numbers. It needs no closing and may be shared between threads.
 * Factories and getters copy. A factory given no extents makes a scalar.
 */
public final class Tensor {
  static {
    Bridge.register(Tensor.class, Tensor::new, Tensor::array);
  }

  private final NdArray array;

  Tensor(NdArray array) {
    this.array = array;
  }

  NdArray array() {
    return array;
  }

  /** Returns a float32 tensor. */
  public static Tensor ofFloats(float[] values, long... shape) {
    return copyOf(DataType.FLOAT32, values, shape);
  }

  /** Returns a float64 tensor. */
  public static Tensor ofDoubles(double[] values, long... shape) {
    return copyOf(DataType.FLOAT64, values, shape);
  }

  /** Returns an int64 tensor. */
  public static Tensor ofLongs(long[] values, long... shape) {
    return copyOf(DataType.INT64, values, shape);
  }

  /** Returns an int32 tensor. */
  public static Tensor ofInts(int[] values, long... shape) {
    return copyOf(DataType.INT32, values, shape);
  }

  /** Returns an int8 tensor. */
  public static Tensor ofBytes(byte[] values, long... shape) {
    return copyOf(DataType.INT8, values, shape);
  }

  /** Returns a uint8 tensor; the byte -1 stands for 255. */
  public static Tensor ofUnsignedBytes(byte[] values, long... shape) {
    return copyOf(DataType.UINT8, values, shape);
  }

  /** Returns a bool tensor. */
  public static Tensor ofBooleans(boolean[] values, long... shape) {
    byte[] bytes = new byte[values.length];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) (values[i] ? 1 : 0);
    }
    return copyOf(DataType.BOOL, bytes, shape);
  }

  private static Tensor copyOf(DataType type, Object values, long[] extents) {
    Shape shape = Shape.checked(extents);
    int length = Array.getLength(values);
    if (length != shape.count()) {
      throw new OctetException(
          "the shape %s needs %s values, not %s".formatted(shape, shape.count(), length));
    }
    return new Tensor(NdArray.wrap(type, shape, values).copy());
  }

  /** Returns the element type. */
  public DataType type() {
    return array.type();
  }

  /** Returns the extents. */
  public long[] shape() {
    return Arrays.stream(array.shape().sizes()).asLongStream().toArray();
  }

  /** Returns the number of elements. */
  public int size() {
    return array.count();
  }

  /** Returns the same elements under other extents. */
  public Tensor reshape(long... shape) {
    return new Tensor(array.reshape(Shape.checked(shape)));
  }

  /**
   * Returns the values in another type, such as float16. Floats round to nearest; integers truncate
   * and keep their low bits.
   */
  public Tensor cast(DataType type) {
    NdArray result = NdArray.zeros(type, array.shape());
    boolean exact = type().isInteger() && type.isInteger();
    for (int i = 0; i < size(); i++) {
      if (exact) {
        result.setLong(i, array.getLong(i));
      } else {
        result.setDouble(i, array.getDouble(i));
      }
    }
    return new Tensor(result);
  }

  /** Returns the values as floats, whatever the type. */
  public float[] toFloatArray() {
    return array.toFloatArray();
  }

  /** Returns the values as doubles, whatever the type. */
  public double[] toDoubleArray() {
    return IntStream.range(0, size()).mapToDouble(array::getDouble).toArray();
  }

  /** Returns the values as longs, truncating floats. */
  public long[] toLongArray() {
    return array.toLongArray();
  }

  /** Returns the values as ints, truncating floats and clamping what does not fit. */
  public int[] toIntArray() {
    return array.toIntArray();
  }

  /** Returns the bytes of a tensor whose type has at most 8 bits, one for each element. */
  public byte[] toByteArray() {
    if (type().bits() > Byte.SIZE) {
      throw new OctetException("the elements of " + this + " do not fit in bytes");
    }
    return Arrays.copyOf(array.bytes(), size());
  }

  /** Returns for each element whether it is other than zero. */
  public boolean[] toBooleanArray() {
    boolean[] values = new boolean[size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = array.getDouble(i) != 0;
    }
    return values;
  }

  /** Compares the type, the shape and every bit; all NaNs count as equal. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Tensor tensor && array.sameBits(tensor.array);
  }

  @Override
  public int hashCode() {
    int hash = 31 * type().code() + array.shape().hashCode();
    for (int i = 0; i < size(); i++) {
      hash = 31 * hash + Double.hashCode(array.getDouble(i));
    }
    return hash;
  }

  /** Returns the type and the shape, such as {@code float32[1,3,224,224]}. */
  @Override
  public String toString() {
    return array.toString();
  }
}
