package dev.octet.internal.op.shape;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.op.Extents;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.Arrays;
import java.util.List;

/** Returns a tensor's extents from one axis up to another. */
record ShapeOf(long start, long end) implements Operator.ShapeQuery {
  static ShapeOf create(Node node) {
    return new ShapeOf(
        node.has("start") ? node.require("start", Long.class) : 0,
        node.has("end") ? node.require("end", Long.class) : Long.MAX_VALUE);
  }

  @Override
  public DataType type(Inputs in, int output) {
    return DataType.INT64;
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    return in.shape(0).hasRank() ? List.of(Shape.of(part(in).rank())) : Extents.pendingRank(1);
  }

  @Override
  public NdArray answer(Inputs in) {
    return NdArray.vector(Arrays.stream(part(in).sizes()).asLongStream().toArray());
  }

  private Shape part(Inputs in) {
    Shape shape = in.shape(0);
    int from = clamp(start, shape.rank());
    return shape.slice(from, Math.max(from, clamp(end, shape.rank())));
  }

  private static int clamp(long axis, int rank) {
    return (int) Math.max(0, Math.min(axis < 0 ? axis + rank : axis, rank));
  }
}
