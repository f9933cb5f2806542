package dev.octet.internal.op.shape;

import dev.octet.internal.op.Broadcast;
import dev.octet.internal.op.Extents;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** Broadcasts a tensor against a shape. */
final class Expand implements Operator {
  @Override
  public List<Shape> shapes(Inputs in) {
    Shape input = in.shape(0);
    if (in.hasValue(1) || in.shape(1).count() == 0) {
      return List.of(input.broadcast(Shape.checked(Extents.integers(in, 1))));
    }
    // Extents above 1 are already certain, but the value must still be checked against them.
    Shape wanted = Extents.pendingRank(in.shape(1).count()).get(0);
    return Extents.pending(input.broadcast(wanted));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    return Broadcast.expansion(in.shape(0), outputs.get(0));
  }
}
