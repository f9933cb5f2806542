package dev.octet.internal.op.reduce;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.op.Extents;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Tiles;
import dev.octet.internal.tensor.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Reduces some axes to one element each.
 *
 * @param noneIfEmpty whether an empty list of axes means none of them, rather than all
 */
record Reduce(Aggregate aggregate, boolean keepAxes, boolean noneIfEmpty) implements Operator {
  static Reduce create(Node node, Aggregate aggregate) {
    return new Reduce(
        aggregate, node.getFlag("keepdims", true), node.getFlag("noop_with_empty_axes", false));
  }

  @Override
  public DataType type(Inputs in, int output) {
    return in.requireType(0, aggregate::accepts);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Shape input = in.shape(0);
    if (in.has(1) && !in.hasValue(1) && in.shape(1).count() > 0) {
      return Extents.pendingRank(input.rank() - (keepAxes ? 0 : in.shape(1).count()));
    }
    return List.of(reducedShape(input, reduced(in), keepAxes));
  }

  static Shape reducedShape(Shape input, boolean[] reduced, boolean keepAxes) {
    return Shape.of(
        IntStream.range(0, reduced.length)
            .filter(axis -> keepAxes || !reduced[axis])
            .map(axis -> reduced[axis] ? 1 : input.dim(axis))
            .toArray());
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    boolean[] reduced = reduced(in);
    boolean sums = aggregate == Aggregate.SUM || aggregate == Aggregate.MEAN;
    Optional<Step> special =
        sums && in.type(0) == DataType.FLOAT32
            ? FloatSums.of(in.shape(0), reduced, aggregate == Aggregate.MEAN)
            : Optional.empty();
    return special.orElseGet(() -> general(Groups.of(in.shape(0), reduced)));
  }

  private Step general(Groups groups) {
    return (x, y, workers) ->
        Tiles.forEach(
            workers,
            y[0].count(),
            groups.size(),
            (from, to, scratch) -> {
              for (int group = from; group < to; group++) {
                aggregate.reduce(x[0], groups, groups.starts().offsetA(group), y[0], group);
              }
            });
  }

  private boolean[] reduced(Inputs in) {
    long[] axes = in.has(1) ? Extents.integers(in, 1) : new long[0];
    boolean[] reduced = new boolean[in.shape(0).rank()];
    Arrays.fill(reduced, axes.length == 0 && !noneIfEmpty);
    for (long axis : axes) {
      reduced[in.shape(0).axis(axis)] = true;
    }
    return reduced;
  }
}
