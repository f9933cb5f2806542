package dev.octet.internal.op;

import dev.octet.internal.tensor.Shape;

/** NumPy's broadcasting, as strides and walks. */
public final class Broadcast {
  private Broadcast() {}

  /**
   * Returns the walk over an output and two operands that broadcast to it. A run's index is its
   * place in the output, and each operand's step is 1, or 0 where one element is repeated.
   */
  public static Walk walk(Shape output, Shape a, Shape b) {
    return new Walk(output.sizes(), strides(a, output), strides(b, output));
  }

  /** Returns the copy that repeats an operand until it has the output's shape. */
  public static Strided expansion(Shape operand, Shape output) {
    return Strided.reading(output, 0, strides(operand, output));
  }

  /** Returns an operand's strides along the output's axes, 0 where it is repeated. */
  public static int[] strides(Shape operand, Shape output) {
    int[] strides = new int[output.rank()];
    for (int back = 1, stride = 1; back <= operand.rank(); back++) {
      int extent = operand.size(-back);
      strides[strides.length - back] = extent == 1 ? 0 : stride;
      stride *= extent;
    }
    return strides;
  }

  /** Returns the shape that all of a node's inputs broadcast to. */
  public static Shape shape(Inputs in) {
    Shape shape = in.shape(0);
    for (int i = 1; i < in.count(); i++) {
      shape = shape.broadcast(in.shape(i));
    }
    return shape;
  }

  /** Refuses an operand that cannot be repeated to the target's shape without enlarging it. */
  public static void checkOneWay(Shape operand, Shape target) {
    if (!operand.hasRank() || !target.hasRank()) {
      return;
    }
    boolean fits = operand.rank() <= target.rank();
    for (int back = 1; fits && back <= operand.rank(); back++) {
      fits = operand.dim(-back) == 1 || Extents.mayEqual(operand.dim(-back), target.dim(-back));
    }
    Operator.check(fits, "the shape %s does not broadcast to %s", operand, target);
  }
}
