package dev.octet.internal.conformance.generate;

import static dev.octet.DataType.BOOL;
import static dev.octet.DataType.FLOAT32;
import static dev.octet.DataType.INT64;
import static dev.octet.DataType.UINT8;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.tensor.NdArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Cases of the operators that only select and move elements. */
final class Movement {
  private Movement() {}

  static List<Family> families() {
    return List.of(
        of("Transpose", Movement::transpose),
        of("Slice", Movement::slice),
        of("Pad", Movement::pad),
        of("Concat", Movement::concat),
        of("Gather", Movement::gather),
        of(
            "Tile",
            (b, x) -> b.node("Tile", b.input(x), b.longs(b.draw.shape(x.rank(), x.rank(), 3)))),
        of("Expand", Movement::expand),
        of("Flatten", (b, x) -> b.node("Flatten", b.input(x)).with("axis", b.draw.axis(x.rank()))),
        new Family("Where", 1, Movement::where),
        new Family("ArgMax", 1, b -> position(b, "ArgMax")),
        new Family("ArgMin", 1, b -> position(b, "ArgMin")),
        new Family("TopK", 1, Movement::topK));
  }

  private static Family of(String operator, BiFunction<Builder, NdArray, Node> node) {
    return new Family(
        operator,
        1,
        b -> {
          NdArray x = contents(b, b.draw.oneOf(FLOAT32, UINT8, INT64), b.draw.shape(1, 5, 6));
          b.finish(node.apply(b, x), x.type());
        });
  }

  private static NdArray contents(Builder b, DataType type, int[] shape) {
    return type == FLOAT32 ? b.values.anyFloats(shape) : b.values.integers(type, 0, 255, shape);
  }

  private static Node transpose(Builder b, NdArray x) {
    List<Integer> unused = new ArrayList<>(IntStream.range(0, x.rank()).boxed().toList());
    int[] order = new int[x.rank()];
    Arrays.setAll(order, axis -> unused.remove(b.draw.below(unused.size())));
    return b.node("Transpose", b.input(x)).with("perm", order);
  }

  private static Node slice(Builder b, NdArray x) {
    int[] axes = IntStream.range(b.draw.below(x.rank()), x.rank()).toArray();
    int[] steps = Arrays.stream(axes).map(axis -> b.draw.oneOf(1, 1, 2, -1, -3)).toArray();
    int[] starts =
        Arrays.stream(steps).map(step -> step > 0 ? b.draw.between(-7, 2) : -1).toArray();
    int[] ends =
        Arrays.stream(steps).map(step -> Integer.signum(step) * b.draw.between(2, 8)).toArray();
    return b.node(
        "Slice", b.input(x), b.longs(starts), b.longs(ends), b.longs(axes), b.longs(steps));
  }

  private static Node pad(Builder b, NdArray x) {
    int[] pads = new int[2 * x.rank()];
    Arrays.setAll(pads, i -> b.draw.below(Math.min(3, x.size(i % x.rank()))));
    String filler = b.draw.flip() ? b.constant(NdArray.scalar(x.type(), 7)) : "";
    return b.node("Pad", b.input(x), b.longs(pads), filler)
        .with("mode", b.draw.oneOf("constant", "edge", "reflect", "wrap"));
  }

  private static Node concat(Builder b, NdArray x) {
    int axis = b.draw.below(x.rank());
    NdArray other = contents(b, x.type(), x.shape().with(axis, b.draw.below(5)).sizes());
    return b.node("Concat", b.input(x), b.operand(other)).with("axis", axis);
  }

  private static Node gather(Builder b, NdArray x) {
    int axis = b.draw.axis(x.rank());
    NdArray indices =
        b.values.integers(INT64, -x.size(axis), x.size(axis) - 1, b.draw.shape(0, 2, 4));
    return b.node("Gather", b.input(x), b.operand(indices)).with("axis", axis);
  }

  private static Node expand(Builder b, NdArray x) {
    int[] wide =
        Arrays.stream(x.shape().sizes()).map(n -> n == 1 ? b.draw.between(1, 4) : 1).toArray();
    return b.node("Expand", b.input(x), b.longs(Geometry.joined(b.draw.between(1, 2), 1, wide)));
  }

  private static void where(Builder b) {
    int[] shape = b.draw.shape(0, 4, 6);
    String condition = b.input(b.values.integers(BOOL, 0, 1, b.draw.broadcastTo(shape)));
    String chosen = b.input(b.values.floats(b.draw.broadcastTo(shape)));
    String otherwise = b.operand(b.values.floats(b.draw.broadcastTo(shape)));
    b.finish(b.node("Where", condition, chosen, otherwise), FLOAT32);
  }

  private static void position(Builder b, String operator) {
    NdArray x = b.values.floats(b.draw.shape(1, 3, 9));
    b.finish(
        b.node(operator, b.input(x))
            .with("axis", b.draw.axis(x.rank()))
            .with("keepdims", b.draw.flip())
            .with("select_last_index", b.draw.flip()),
        INT64);
  }

  private static void topK(Builder b) {
    NdArray x = b.values.floats(b.draw.shape(1, 3, 12));
    int axis = b.draw.axis(x.rank());
    Node node = b.node("TopK", b.input(x), b.longs(b.draw.between(1, x.size(axis))));
    b.finish(node.with("axis", axis).with("largest", b.draw.flip()), FLOAT32, INT64);
  }
}
