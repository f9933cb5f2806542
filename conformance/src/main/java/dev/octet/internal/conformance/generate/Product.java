package dev.octet.internal.conformance.generate;

import dev.octet.internal.tensor.Shape;

/** The shapes of a matrix product, with depths on both sides of every block size. */
record Product(int[] left, int[] right, int rows, int depth, int columns) {
  static Product matrices(Choices draw) {
    int rows = draw.oneIn(5) ? 1 : draw.extent(40);
    int columns = draw.oneIn(8) ? 1 : draw.extent(80);
    int depth = draw.oneIn(4) ? draw.between(100, 1100) : draw.extent(100);
    return new Product(new int[] {rows, depth}, new int[] {depth, columns}, rows, depth, columns);
  }

  /** Adds batch axes, which broadcast, to either side. */
  static Product batched(Choices draw) {
    Product plain = matrices(draw);
    int[] batch = draw.shape(0, plain.depth > 100 ? 1 : 2, 3);
    int[] rightBatch = draw.flip() ? draw.broadcastTo(batch) : new int[0];
    return new Product(
        Shape.of(draw.broadcastTo(batch)).concat(Shape.of(plain.left)).sizes(),
        Shape.of(rightBatch).concat(Shape.of(plain.right)).sizes(),
        plain.rows,
        plain.depth,
        plain.columns);
  }

  /** Returns the shape of a scale or zero point of the right side: one in all, or one a column. */
  int[] parameterShape(Choices draw) {
    return right.length == 2 && draw.flip() ? new int[] {columns} : new int[0];
  }

  /** Returns the shape with its last two extents swapped if asked. */
  static int[] transposed(int[] shape, boolean transpose) {
    int[] result = shape.clone();
    if (transpose) {
      result[shape.length - 1] = shape[shape.length - 2];
      result[shape.length - 2] = shape[shape.length - 1];
    }
    return result;
  }
}
