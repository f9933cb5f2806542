package dev.octet.internal.op.shape;

import dev.octet.internal.op.Extents;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Strided;
import dev.octet.internal.tensor.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Permutes axes.
 *
 * @param permutation empty to reverse them
 */
record Transpose(int[] permutation) implements Operator {
  @Override
  public List<Shape> shapes(Inputs in) {
    Shape input = in.shape(0);
    if (!input.hasRank()) {
      return Extents.pendingRank(permutation.length);
    }
    return List.of(Shape.of(Arrays.stream(order(input.rank())).map(input::dim).toArray()));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    return Strided.transposing(in.shape(0), order(in.shape(0).rank()));
  }

  private int[] order(int rank) {
    if (permutation.length == 0) {
      return IntStream.range(0, rank).map(axis -> rank - 1 - axis).toArray();
    }
    Operator.check(
        permutation.length == rank,
        "perm lists %s axes, but the rank is %s",
        permutation.length,
        rank);
    return Extents.axes(Arrays.stream(permutation).asLongStream().toArray(), rank);
  }
}
