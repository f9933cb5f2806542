package dev.octet.internal.op.shape;

import dev.octet.internal.op.Broadcast;
import dev.octet.internal.op.Extents;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.tensor.Shape;
import java.util.Arrays;
import java.util.List;

/** Repeats a whole tensor along each axis. */
final class Tile implements Operator {
  @Override
  public List<Shape> shapes(Inputs in) {
    int[] dims = in.shape(0).dims();
    if (!in.get(1).hasValue()) {
      return Extents.pendingRank(dims.length);
    }
    long[] repeats = Extents.integers(in, 1);
    Operator.check(
        repeats.length == dims.length,
        "%s repeats are given for rank %s",
        repeats.length,
        dims.length);
    Arrays.setAll(dims, axis -> Extents.product(dims[axis], Extents.checked(repeats[axis])));
    return List.of(Shape.of(dims));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Shape input = in.shape(0);
    int[] single = new int[2 * input.rank()];
    int[] repeated = new int[single.length];
    for (int axis = 0; axis < input.rank(); axis++) {
      single[2 * axis] = 1;
      single[2 * axis + 1] = input.size(axis);
      repeated[2 * axis] = outputs.get(0).size(axis) / input.size(axis);
      repeated[2 * axis + 1] = input.size(axis);
    }
    return Broadcast.expansion(Shape.of(single), Shape.of(repeated));
  }
}
