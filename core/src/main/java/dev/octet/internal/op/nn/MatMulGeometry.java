package dev.octet.internal.op.nn;

import static dev.octet.internal.op.Operator.check;

import dev.octet.internal.tensor.Shape;

/** The operands and the result of a MatMul as batches of matrices, after NumPy's rules. */
record MatMulGeometry(
    Strided left,
    int[] leftStarts,
    Strided right,
    int[] rightStarts,
    Strided result,
    int[] resultStarts) {
  /** Returns the shape of the product of operands that are already permuted. */
  static Shape resultShape(Shape a, Shape b) {
    check(a.rank() > 0 && b.rank() > 0, "a scalar cannot be an operand of a matrix product");
    check(
        Checks.agree(a.dim(-1), b.dim(b.rank() == 1 ? -1 : -2)),
        "the shapes %s and %s cannot be multiplied: their inner extents differ",
        a,
        b);
    Shape shape = batches(a).broadcast(batches(b));
    shape = a.rank() == 1 ? shape : shape.concat(Shape.of(a.dim(-2)));
    return b.rank() == 1 ? shape : shape.concat(Shape.of(b.dim(-1)));
  }

  private static Shape batches(Shape operand) {
    return operand.slice(0, Math.max(0, operand.rank() - 2));
  }

  /**
   * Pairs up the matrices.
   *
   * @param y the result in the order of the product's axes
   * @param mayStack whether {@code a} and {@code y} are dense. Then, as in ONNX Runtime, matrices
   *     that share one right operand are stacked into one
   */
  static MatMulGeometry of(Strided a, Strided b, Strided y, boolean mayStack) {
    int aRank = a.shape().rank();
    int bRank = b.shape().rank();
    int k = a.shape().size(-1);
    Strided right = bRank == 1 ? Strided.of(Shape.of(k, 1)) : b;
    int n = right.shape().size(-1);
    if (mayStack && bRank >= 2 && aRank >= bRank && batches(b.shape()).count() == 1) {
      int m = a.shape().count(0, aRank - 1);
      int[] origin = {0};
      return new MatMulGeometry(
          Strided.of(Shape.of(m, k)), origin, right, origin, Strided.of(Shape.of(m, n)), origin);
    }
    Strided left = aRank == 1 ? Strided.of(Shape.of(1, k)) : a;
    Shape batches = batches(a.shape()).broadcast(batches(b.shape()));
    Strided result =
        aRank == 1 || bRank == 1
            ? Strided.of(batches.concat(Shape.of(left.shape().size(-2), n)))
            : y;
    return new MatMulGeometry(
        left,
        starts(left, batches),
        right,
        starts(right, batches),
        result,
        starts(result, batches));
  }

  private static int[] starts(Strided operand, Shape batches) {
    return operand.dropLast(2).broadcastTo(batches).offsets();
  }
}
