package dev.octet.internal.op.quantized;

import static dev.octet.internal.op.Operator.check;

import dev.octet.internal.tensor.Shape;
import java.util.Arrays;

/**
 * The two operands of a NumPy-style product, each seen as a batch of matrices. Extents may be
 * unknown until the product is bound.
 */
record MatrixShapes(
    Shape leftBatch, Shape rightBatch, int rows, int depth, int columns, Shape output) {
  static MatrixShapes of(Shape left, Shape right) {
    check(left.rank() > 0 && right.rank() > 0, "a scalar has no matrix product");
    Shape a = left.rank() == 1 ? Shape.of(1).concat(left) : left;
    Shape b = asMatrices(right);
    check(
        a.dim(-1) < 0 || b.dim(-2) < 0 || a.dim(-1) == b.dim(-2),
        "the shapes %s and %s cannot be multiplied",
        left,
        right);
    Shape leftBatch = a.slice(0, a.rank() - 2);
    Shape rightBatch = b.slice(0, b.rank() - 2);
    Shape output =
        leftBatch
            .broadcast(rightBatch)
            .concat(left.rank() == 1 ? Shape.SCALAR : Shape.of(a.dim(-2)))
            .concat(right.rank() == 1 ? Shape.SCALAR : Shape.of(b.dim(-1)));
    return new MatrixShapes(leftBatch, rightBatch, a.dim(-2), a.dim(-1), b.dim(-1), output);
  }

  /** Returns a right operand's shape with a vector made a column. */
  static Shape asMatrices(Shape right) {
    return right.rank() == 1 ? right.concat(Shape.of(1)) : right;
  }

  Shape batch() {
    return leftBatch.broadcast(rightBatch);
  }

  /**
   * Returns where each matrix's values start in a scale or zero point that has one for the whole
   * tensor, or one for each of {@code count} rows or columns.
   *
   * @param axis -2 for rows and -1 for columns
   */
  static int[] parameterStarts(Shape parameter, Shape batch, int axis, int count) {
    if (parameter.count() == 1 || (parameter.rank() == 1 && parameter.count() == count)) {
      return new int[batch.count()];
    }
    check(
        parameter.rank() >= 2 && parameter.size(axis) == count && parameter.size(-3 - axis) == 1,
        "a scale or zero point of shape %s does not give one number to each of %s %s",
        parameter,
        count,
        axis == -1 ? "columns" : "rows");
    int[] starts = Spread.indices(parameter.slice(0, parameter.rank() - 2), batch);
    Arrays.setAll(starts, i -> starts[i] * count);
    return starts;
  }
}
