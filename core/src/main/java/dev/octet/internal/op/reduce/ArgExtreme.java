package dev.octet.internal.op.reduce;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Tiles;
import dev.octet.internal.op.Types;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** Finds where the largest or smallest element along an axis is. */
record ArgExtreme(boolean largest, int axis, boolean keepAxis, boolean lastWins)
    implements Operator {
  static ArgExtreme create(Node node, boolean largest) {
    return new ArgExtreme(
        largest,
        node.getInt("axis", 0),
        node.getFlag("keepdims", true),
        node.getFlag("select_last_index", false));
  }

  @Override
  public DataType type(Inputs in, int output) {
    in.requireType(0, Types::isNumber);
    return DataType.INT64;
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    return List.of(Reduce.reducedShape(in.shape(0), reduced(in.shape(0)), keepAxis));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Groups groups = Groups.of(in.shape(0), reduced(in.shape(0)));
    Operator.check(groups.size() > 0, "axis %s of the shape %s is empty", axis, in.shape(0));
    return (x, y, workers) ->
        Tiles.forEach(
            workers,
            y[0].count(),
            groups.size(),
            (from, to, scratch) -> {
              for (int group = from; group < to; group++) {
                y[0].longs()[group] =
                    find(x[0], groups.starts().offsetA(group), groups.step(), groups.size());
              }
            });
  }

  private int find(NdArray x, int start, int step, int count) {
    long flip = largest ? 0 : -1;
    long best = Long.MIN_VALUE;
    int found = 0;
    for (int i = 0; i < count; i++) {
      long key = Types.sortKey(x, start + i * step) ^ flip;
      if (key > best || lastWins && key == best) {
        best = key;
        found = i;
      }
    }
    return found;
  }

  private boolean[] reduced(Shape input) {
    boolean[] reduced = new boolean[input.rank()];
    reduced[input.axis(axis)] = true;
    return reduced;
  }
}
