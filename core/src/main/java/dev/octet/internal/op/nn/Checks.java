package dev.octet.internal.op.nn;

import static dev.octet.internal.op.Operator.check;

import dev.octet.DataType;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import org.jspecify.annotations.Nullable;

/** The checks of inputs that these operators share. Extents that are not known yet pass. */
final class Checks {
  private Checks() {}

  /** Returns the first input's type, which must be a float of at least 16 bits. */
  static DataType floats(Inputs in) {
    return in.requireType(0, Checks::isWideFloat);
  }

  /** Like {@link #floats}, and every other input must have that type too. */
  static DataType allFloats(Inputs in) {
    floats(in);
    return oneType(in);
  }

  /** Returns the type of the inputs of a product: a float, or an integer of 32 or 64 bits. */
  static DataType numbers(Inputs in) {
    in.requireType(0, type -> isWideFloat(type) || type.isInteger() && type.bits() >= 32);
    return oneType(in);
  }

  static boolean isWideFloat(DataType type) {
    return type.isFloat() && type.bits() >= 16;
  }

  private static DataType oneType(Inputs in) {
    for (int i = 1; i < in.count(); i++) {
      if (in.has(i)) {
        in.commonType(0, i);
      }
    }
    return in.type(0);
  }

  static boolean agree(int extent, long other) {
    return extent < 0 || other < 0 || extent == other;
  }

  /** Returns the first input's shape, which must have at least the given rank. */
  static Shape rankAtLeast(Inputs in, int rank) {
    Shape x = in.shape(0);
    check(x.rank() >= rank, "the input %s must have at least %s axes", x, rank);
    return x;
  }

  /** Refuses an input that is present and does not have one value for each of {@code count}. */
  static void vector(Inputs in, int index, String name, int count) {
    if (in.has(index) && in.shape(index).isKnown()) {
      check(
          agree(in.shape(index).count(), count),
          "the %s %s must have %s values",
          name,
          in.shape(index),
          count);
    }
  }

  /** Refuses an input that is present and does not broadcast to the target. */
  static void broadcasts(Inputs in, int index, String name, Shape target) {
    if (!in.has(index) || !in.shape(index).hasRank()) {
      return;
    }
    Shape shape = in.shape(index);
    boolean fits = shape.rank() <= target.rank();
    for (int back = 1; fits && back <= shape.rank(); back++) {
      fits = shape.dim(-back) == 1 || agree(shape.dim(-back), target.dim(-back));
    }
    check(fits, "the %s %s does not broadcast to %s", name, shape, target);
  }

  /** Returns the elements of an optional float32 input of a step. */
  static float @Nullable [] optional(NdArray[] in, int index) {
    return index < in.length && in[index] != null ? in[index].floats() : null;
  }

  /** Returns an element of an optional input of a step, or zero. */
  static double orZero(NdArray[] in, int index, int element) {
    return index < in.length && in[index] != null ? in[index].getDouble(element) : 0;
  }
}
