package dev.octet.internal.op.shape;

import dev.octet.internal.op.Elements;
import dev.octet.internal.op.Extents;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** Keeps one triangle of each matrix and zeroes the rest. */
record Trilu(boolean upper) implements Operator {
  @Override
  public List<Shape> shapes(Inputs in) {
    Extents.checkScalar(in, 1);
    Operator.check(
        in.shape(0).rank() >= 2, "the input must hold matrices, not be of shape %s", in.shape(0));
    return List.of(in.shape(0));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    NdArray zero = NdArray.zeros(in.type(0), Shape.SCALAR);
    boolean shifted = in.has(1);
    int rows = in.shape(0).size(-2);
    int columns = in.shape(0).size(-1);
    return (x, y, workers) -> {
      long diagonal = shifted ? Math.max(-rows, Math.min(x[1].getLong(0), columns)) : 0;
      Elements.copy(x[0], y[0]);
      for (int row = 0; row < y[0].count() / columns; row++) {
        int border = (int) Math.max(0, Math.min(row % rows + diagonal + (upper ? 0 : 1), columns));
        Elements.fill(
            zero, y[0], row * columns + (upper ? 0 : border), upper ? border : columns - border);
      }
    };
  }
}
