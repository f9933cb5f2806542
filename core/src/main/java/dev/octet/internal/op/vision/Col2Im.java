package dev.octet.internal.op.vision;

import static dev.octet.internal.op.Expect.ANY;
import static dev.octet.internal.op.Operator.check;

import dev.octet.DataType;
import dev.octet.internal.op.Expect;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Window;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** Col2Im: adds sliding blocks back into the image that they cover. */
record Col2Im(Window.Attributes attributes) implements Operator {
  @Override
  public DataType type(Inputs in, int output) {
    Expect.integers(in, 1, 2);
    return in.requireType(0, type -> type.isFloat() || type.isInteger());
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Window window = window(in);
    Shape x = Expect.shape(in, 0, "input", ANY, ANY, Shape.of(window.output()).count());
    int channels = Expect.share(x.dim(1), Shape.of(window.kernel()).count(), "the second axis");
    return List.of(Shape.of(x.dim(0), channels).concat(Shape.of(window.input())));
  }

  private Window window(Inputs in) {
    int[] image = Shape.checked(in.value(1).toLongArray()).sizes();
    check(image.length > 0, "image_shape is empty");
    return attributes.over(image, Shape.checked(in.value(2).toLongArray()).sizes());
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    int[] targets = targets(window(in));
    Shape image = outputs.get(0);
    int size = image.count(2, image.rank());
    return (x, y, workers) ->
        workers.forEach(
            image.count(0, 2),
            20L * x[0].count(),
            (plane, scratch) ->
                fold(x[0], plane * targets.length, targets, y[0], plane * size, size));
  }

  private static void fold(NdArray x, int from, int[] targets, NdArray y, int to, int size) {
    for (int i = 0; i < size; i++) {
      y.setLong(to + i, 0);
    }
    boolean integer = x.type().isInteger();
    for (int i = 0; i < targets.length; i++) {
      int at = to + targets[i];
      if (targets[i] >= 0 && integer) {
        y.setLong(at, y.getLong(at) + x.getLong(from + i));
      } else if (targets[i] >= 0) {
        y.setDouble(at, y.getDouble(at) + x.getDouble(from + i));
      }
    }
  }

  /** Returns the pixel under each element of each block, or -1 where that is padding. */
  private static int[] targets(Window window) {
    int blocks = Shape.of(window.output()).count();
    int[] targets = new int[Expect.product(Shape.of(window.kernel()).count(), blocks)];
    long[] position = new long[window.rank()];
    for (int i = 0; i < targets.length; i++) {
      WindowWalk.locate(window, i / blocks, i % blocks, position);
      for (int axis = 0; axis < position.length && targets[i] >= 0; axis++) {
        int size = window.input()[axis];
        boolean inside = position[axis] >= 0 && position[axis] < size;
        targets[i] = inside ? targets[i] * size + (int) position[axis] : -1;
      }
    }
    return targets;
  }
}
