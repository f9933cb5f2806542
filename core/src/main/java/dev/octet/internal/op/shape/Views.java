package dev.octet.internal.op.shape;

import dev.octet.internal.op.Extents;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.tensor.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The shapes of operators that only group, add or remove axes. */
final class Views {
  private Views() {}

  static List<Shape> flatten(Inputs in, int axis) {
    Shape input = in.shape(0);
    if (!input.hasRank()) {
      return Extents.pendingRank(2);
    }
    int cut = axis == input.rank() ? axis : input.axis(axis);
    return List.of(
        Shape.of(
            Extents.product(input.slice(0, cut).dims()),
            Extents.product(input.slice(cut, input.rank()).dims())));
  }

  static List<Shape> squeeze(Inputs in) {
    Shape input = in.shape(0);
    // An empty list means all axes of extent 1, as it does in ONNX Runtime.
    if (!in.has(1) || in.shape(1).count() == 0) {
      return List.of(Shape.of(Arrays.stream(input.sizes()).filter(size -> size != 1).toArray()));
    }
    if (!in.hasValue(1)) {
      return Extents.pendingRank(input.rank() - in.shape(1).count());
    }
    boolean[] dropped = new boolean[input.rank()];
    for (long axis : Extents.integers(in, 1)) {
      int index = input.axis(axis);
      Operator.check(
          Extents.mayEqual(input.dim(index), 1), "axis %s of the shape %s is not 1", axis, input);
      dropped[index] = true;
    }
    IntStream kept = IntStream.range(0, input.rank()).filter(axis -> !dropped[axis]);
    return List.of(Shape.of(kept.map(input::dim).toArray()));
  }

  static List<Shape> unsqueeze(Inputs in) {
    Shape input = in.shape(0);
    int added = in.shape(1).count();
    if (!in.hasValue(1) && added > 0) {
      return Extents.pendingRank((long) input.rank() + added);
    }
    int[] dims = new int[input.rank() + added];
    for (int axis : Extents.axes(Extents.integers(in, 1), dims.length)) {
      dims[axis] = 1;
    }
    for (int axis = 0, next = 0; axis < dims.length; axis++) {
      if (dims[axis] == 0) {
        dims[axis] = input.dim(next++);
      }
    }
    return List.of(Shape.of(dims));
  }
}
