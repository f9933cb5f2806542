package dev.octet.internal.op.nn;

import dev.octet.internal.kernel.f32.Matrix;
import dev.octet.internal.tensor.Shape;
import java.util.Arrays;

/**
 * A view of a tensor's elements by extents and strides, so that permuting and broadcasting move no
 * data.
 */
record Layout(Shape shape, int[] strides) {
  static Layout of(Shape shape) {
    return new Layout(shape, shape.strides());
  }

  /** Reorders the axes as Transpose would; an empty permutation changes nothing. */
  static Shape permuted(Shape shape, int[] permutation) {
    if (permutation.length == 0) {
      return shape;
    }
    return Shape.of(Arrays.stream(permutation).map(shape::dim).toArray());
  }

  Layout permuted(int[] permutation) {
    if (permutation.length == 0) {
      return this;
    }
    return new Layout(
        permuted(shape, permutation),
        Arrays.stream(permutation).map(axis -> strides[axis]).toArray());
  }

  /** Repeats this view to a shape that it broadcasts to. */
  Layout broadcastTo(Shape target) {
    int[] stretched = new int[target.rank()];
    for (int back = 1; back <= Math.min(shape.rank(), target.rank()); back++) {
      stretched[stretched.length - back] = shape.size(-back) == 1 ? 0 : stride(-back);
    }
    return new Layout(target, stretched);
  }

  /** Returns the stride of an axis that may count from the end. */
  int stride(int axis) {
    return strides[shape.axis(axis)];
  }

  /** Returns the view without its last axes. */
  Layout dropLast(int axes) {
    int rank = shape.rank() - axes;
    return new Layout(shape.slice(0, rank), Arrays.copyOf(strides, rank));
  }

  /** Returns the place of every element, in row-major order of this view. */
  int[] offsets() {
    int[] offsets = new int[shape.count()];
    int filled = Math.min(1, offsets.length);
    for (int axis = shape.rank() - 1; axis >= 0; axis--) {
      int end = filled * shape.size(axis);
      for (int i = filled; i < end; i++) {
        offsets[i] = offsets[i - filled] + strides[axis];
      }
      filled = end;
    }
    return offsets;
  }

  /** Views the last two axes as a matrix for each of {@code starts}. */
  Matrix matrices(float[] data, int[] starts) {
    return new Matrix(data, starts, shape.size(-2), shape.size(-1), stride(-2), stride(-1));
  }
}
