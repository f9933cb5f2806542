package dev.octet.internal.op.quantized;

import dev.octet.internal.ir.Node;
import dev.octet.internal.math.ByteScale;
import dev.octet.internal.op.Broadcast;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Target;
import dev.octet.internal.op.Walk;
import dev.octet.internal.tensor.Shape;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * QLinearGlobalAveragePool and QLinearReduceMean: exact sums, requantized once.
 *
 * @param axes gives the reduced axes for a rank
 */
record QuantizedMean(IntFunction<int[]> axes, boolean keepsAxes) implements UnaryByteOperator {
  static Operator globalPool(Node node, Target target) {
    int first = ImageLayout.of(node) == ImageLayout.CHANNELS_LAST ? 1 : 2;
    return new QuantizedMean(
        rank -> {
          Operator.check(rank >= 3, "the input needs at least three axes, not %s", rank);
          return IntStream.range(first, first + rank - 2).toArray();
        },
        true);
  }

  static Operator reduction(Node node, Target target) {
    int[] axes = node.getInts("axes");
    return new QuantizedMean(
        rank -> axes.length == 0 ? IntStream.range(0, rank).toArray() : axes,
        node.getFlag("keepdims", true));
  }

  @Override
  public Shape shape(Shape input) {
    if (keepsAxes) {
      return withOnes(input);
    }
    Set<Integer> reduced = new HashSet<>();
    Arrays.stream(axes.apply(input.rank())).forEach(axis -> reduced.add(input.axis(axis)));
    return Shape.of(
        IntStream.range(0, input.rank())
            .filter(axis -> !reduced.contains(axis))
            .map(input::dim)
            .toArray());
  }

  private Shape withOnes(Shape input) {
    Shape shape = input;
    for (int axis : axes.apply(input.rank())) {
      shape = shape.with(axis, 1);
    }
    return shape;
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Walk walk = Broadcast.walk(in.shape(0), withOnes(in.shape(0)), in.shape(0));
    int step = walk.stepA();
    return (x, y, workers) -> {
      ByteScale input = INPUT.read(x);
      ByteScale output = OUTPUT.read(x);
      int count = y[0].count();
      int terms = x[0].count() / count;
      int[] sums = workers.shared().ints(0, count);
      Arrays.fill(sums, 0, count, -terms * input.zeroPoint());
      byte[] values = x[0].bytes();
      int mask = input.mask();
      walk.range(
          0,
          walk.count(),
          (sum, value, index, length) -> {
            for (int i = 0; i < length; i++) {
              sums[sum + i * step] += values[index + i] & mask;
            }
          });
      float multiplier = input.scale() / (output.scale() * (float) terms);
      byte[] out = y[0].bytes();
      for (int i = 0; i < count; i++) {
        out[i] = output.requantize(sums[i], multiplier);
      }
    };
  }
}
