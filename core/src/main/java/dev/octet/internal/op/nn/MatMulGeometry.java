package dev.octet.internal.op.nn;

import static dev.octet.internal.op.Operator.check;

import dev.octet.internal.tensor.Shape;

/** The operands and the result of a MatMul as batches of matrices, after NumPy's rules. */
record MatMulGeometry(
    Layout left,
    int[] leftStarts,
    Layout right,
    int[] rightStarts,
    Layout result,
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

  /** Returns whether all left matrices meet one right matrix, so that they can be stacked. */
  static boolean sharesRight(Shape a, Shape b) {
    return b.rank() >= 2 && a.rank() >= b.rank() && batches(b).count() == 1;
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
  static MatMulGeometry of(Layout a, Layout b, Layout y, boolean mayStack) {
    int aRank = a.shape().rank();
    int bRank = b.shape().rank();
    int k = a.shape().size(-1);
    Layout right = bRank == 1 ? Layout.of(Shape.of(k, 1)) : b;
    int n = right.shape().size(-1);
    if (mayStack && sharesRight(a.shape(), b.shape())) {
      int m = a.shape().count(0, aRank - 1);
      int[] origin = {0};
      return new MatMulGeometry(
          Layout.of(Shape.of(m, k)), origin, right, origin, Layout.of(Shape.of(m, n)), origin);
    }
    Layout left = aRank == 1 ? Layout.of(Shape.of(1, k)) : a;
    Shape batches = batches(a.shape()).broadcast(batches(b.shape()));
    Layout result =
        aRank == 1 || bRank == 1
            ? Layout.of(batches.concat(Shape.of(left.shape().size(-2), n)))
            : y;
    return new MatMulGeometry(
        left,
        starts(left, batches),
        right,
        starts(right, batches),
        result,
        starts(result, batches));
  }

  private static int[] starts(Layout operand, Shape batches) {
    return operand.dropLast(2).broadcastTo(batches).offsets();
  }
}
