package dev.octet.internal.op.nn;

import dev.octet.internal.tensor.Shape;

/** A tensor as lines along one axis, or along several neighbouring ones. */
record Lines(int count, int length, int stride) {
  /** The lines that span the axes from one up to, but not including, another. */
  static Lines along(Shape shape, int from, int to) {
    int stride = shape.count(to, shape.rank());
    return new Lines(shape.count(0, from) * stride, shape.count(from, to), stride);
  }

  /** Returns the index of an element of a line. */
  int index(int line, int element) {
    return (line / stride * length + element) * stride + line % stride;
  }
}
