package dev.octet.internal.op;

import static dev.octet.internal.op.Operator.check;

import dev.octet.DataType;
import dev.octet.OctetException;
import dev.octet.internal.ir.Node;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;

/** Refusals of inputs and attributes that do not fit, in the words of an operator's schema. */
public final class Expect {
  /** Stands for an extent that may be anything. */
  public static final int ANY = Shape.UNKNOWN_EXTENT;

  private Expect() {}

  /** Returns an input's shape, refusing it where its rank or a known extent differs. */
  public static Shape shape(Inputs in, int index, String name, int... extents) {
    Shape found = in.shape(index).hasRank() ? in.shape(index) : Shape.ofRank(extents.length);
    boolean fits = found.rank() == extents.length;
    for (int axis = 0; fits && axis < extents.length; axis++) {
      fits = extents[axis] < 0 || found.dim(axis) < 0 || found.dim(axis) == extents[axis];
    }
    check(fits, "%s must have the shape %s, not %s", name, Shape.of(extents), found);
    return found;
  }

  /** Does the same for an input that may be omitted. */
  public static void optional(Inputs in, int index, String name, int... extents) {
    if (in.has(index)) {
      shape(in, index, name, extents);
    }
  }

  /** Returns input 0's type, which must be a float that the others given, if present, share. */
  public static DataType floats(Inputs in, int... others) {
    DataType type = in.requireType(0, DataType::isFloat);
    for (int other : others) {
      if (in.has(other)) {
        in.commonType(0, other);
      }
    }
    return type;
  }

  /** As {@link #floats}, for operators that have no float64 form. */
  public static DataType singlePrecision(Inputs in, int... others) {
    in.requireType(0, type -> type != DataType.FLOAT64);
    return floats(in, others);
  }

  /** Refuses those of the inputs that are present and not of an integer type. */
  public static void integers(Inputs in, int... indices) {
    for (int index : indices) {
      if (in.has(index)) {
        in.requireType(index, DataType::isInteger);
      }
    }
  }

  /** Returns a tensor that must hold exactly one element. */
  public static NdArray single(NdArray value, String name) {
    check(value.count() == 1, "%s must be one number, not %s", name, value);
    return value;
  }

  /** Returns the one element of an input as an extent or a step, no smaller than {@code least}. */
  public static int extent(Inputs in, int index, String name, int least) {
    long value = single(in.value(index), name).getLong(0);
    check(value >= least, "%s must be at least %s, not %s", name, least, value);
    return Shape.checked(value).size(0);
  }

  /** Returns a required attribute that must be above zero. */
  public static int positive(Node node, String attribute) {
    int value = node.getInt(attribute);
    check(value > 0, "%s must be positive, not %s", attribute, value);
    return value;
  }

  /** Returns the constant that a string attribute names in lower case. */
  public static <E extends Enum<E>> E choice(Node node, String attribute, E fallback) {
    String text = node.getString(attribute, fallback.name());
    for (E constant : fallback.getDeclaringClass().getEnumConstants()) {
      if (constant.name().equalsIgnoreCase(text)) {
        return constant;
      }
    }
    throw new OctetException("unknown " + attribute + " '" + text + "'");
  }

  /** Returns the product of two extents, unknown if either is. */
  public static int product(int first, int second) {
    return first < 0 || second < 0 ? ANY : Shape.checked(first, second).count();
  }

  /** Returns the sum of two extents, unknown if either is. */
  public static int sum(int first, int second) {
    return first < 0 || second < 0 ? ANY : Shape.checked((long) first + second).count();
  }

  /** Returns an extent divided into equal parts, unknown if it is. */
  public static int share(int extent, int parts, String name) {
    check(
        extent < 0 || (parts > 0 && extent % parts == 0),
        "%s of %s cannot be split in %s equal parts",
        name,
        extent,
        parts);
    return extent < 0 ? ANY : extent / parts;
  }
}
