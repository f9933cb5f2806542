package dev.octet.internal.op;

import dev.octet.DataType;
import dev.octet.internal.tensor.NotYetKnown;
import dev.octet.internal.tensor.Shape;
import java.util.List;
import java.util.stream.IntStream;

/** Shape inference with extents and values that may not be known yet. */
public final class Extents {
  private Extents() {}

  public static boolean mayEqual(int first, int second) {
    return first == second || first < 0 || second < 0;
  }

  /** Returns whether two shapes agree as far as they are known. */
  public static boolean mayEqual(Shape first, Shape second) {
    if (!first.hasRank() || !second.hasRank()) {
      return true;
    }
    boolean equal = first.rank() == second.rank();
    for (int axis = 0; equal && axis < first.rank(); axis++) {
      equal = mayEqual(first.dim(axis), second.dim(axis));
    }
    return equal;
  }

  /** Returns a computed extent, refusing one that is negative or too large. */
  public static int checked(long extent) {
    Operator.check(extent >= 0, "an output extent would be negative: %s", extent);
    return Shape.checked(extent).size(0);
  }

  /** Returns the product of some extents. A symbol survives if the others are all 1. */
  public static int product(int... extents) {
    long known = 1;
    int unknown = 1;
    for (int extent : extents) {
      if (extent >= 0) {
        known = Math.min(known * extent, Integer.MAX_VALUE);
      } else {
        unknown = unknown == 1 ? extent : Shape.UNKNOWN_EXTENT;
      }
    }
    if (unknown == 1 || known == 0) {
      return checked(known);
    }
    return known == 1 ? unknown : Shape.UNKNOWN_EXTENT;
  }

  /**
   * Returns what can be told while a value that the operator needs is missing. The answer is never
   * a complete shape, which would pass for readiness to bind.
   */
  public static List<Shape> pending(Shape shape) {
    if (shape.isKnown()) {
      throw new NotYetKnown();
    }
    return List.of(shape);
  }

  /** Returns a shape of which only the rank is known, as {@link #pending} does. */
  public static List<Shape> pendingRank(long rank) {
    Operator.check(rank >= 0, "there are more axes than the input has");
    if (rank > Short.MAX_VALUE) {
      throw Operator.unsupported("rank " + rank);
    }
    return pending(Shape.ofRank((int) rank));
  }

  /** Turns axes that may count from the end into indices, refusing any that is given twice. */
  public static int[] axes(long[] axes, int rank) {
    int[] indices = new int[axes.length];
    boolean[] seen = new boolean[rank];
    for (int i = 0; i < axes.length; i++) {
      indices[i] = Shape.axis(axes[i], rank);
      Operator.check(!seen[indices[i]], "axis %s is given twice", axes[i]);
      seen[indices[i]] = true;
    }
    return indices;
  }

  /** Returns the axes that an optional input lists, or else all of them. */
  public static int[] axesOrAll(Inputs in, int input, int rank) {
    return in.has(input) ? axes(integers(in, input), rank) : IntStream.range(0, rank).toArray();
  }

  /** Returns the integers that an input lists, or throws {@link NotYetKnown}. */
  public static long[] integers(Inputs in, int input) {
    in.requireType(input, DataType::isInteger);
    Shape shape = in.shape(input);
    Operator.check(shape.rank() <= 1, "input %s must be a list, not of shape %s", input, shape);
    return shape.count() == 0 ? new long[0] : in.value(input).toLongArray();
  }

  /** Refuses an input that is present and does not hold exactly one element. */
  public static void checkScalar(Inputs in, int input) {
    if (in.has(input) && in.shape(input).isKnown()) {
      Shape shape = in.shape(input);
      Operator.check(
          shape.count() == 1, "input %s must be a scalar, not of shape %s", input, shape);
    }
  }
}
