package dev.octet.internal.op.quantized;

import dev.octet.internal.ir.Node;
import dev.octet.internal.kernel.KernelSet;
import dev.octet.internal.kernel.conv.Partition;
import dev.octet.internal.kernel.f32.RowKernels;
import dev.octet.internal.kernel.micro.Copies;
import dev.octet.internal.math.ByteScale;
import dev.octet.internal.op.Broadcast;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Target;
import dev.octet.internal.op.Walk;
import dev.octet.internal.parallel.Scratch;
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
record QuantizedMean(KernelSet kernels, IntFunction<int[]> axes, boolean keepsAxes)
    implements UnaryByteOperator {
  /** Floats hold the sum of this many levels. */
  private static final int MOST_FLOAT_TERMS = 1 << 16;

  private static final int BLOCK_ELEMENTS = 2048;

  static Operator globalPool(Node node, Target target) {
    int first = ImageLayout.of(node) == ImageLayout.CHANNELS_LAST ? 1 : 2;
    return new QuantizedMean(
        target.kernels(),
        rank -> {
          Operator.check(rank >= 3, "the input needs at least three axes, not %s", rank);
          return IntStream.range(first, first + rank - 2).toArray();
        },
        true);
  }

  static Operator reduction(Node node, Target target) {
    int[] axes = node.getInts("axes");
    return new QuantizedMean(
        target.kernels(),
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
    int channels = channelsAfterPixels(in.shape(0));
    return (x, y, workers) -> {
      ByteScale input = INPUT.read(x);
      ByteScale output = OUTPUT.read(x);
      int count = y[0].count();
      int terms = x[0].count() / count;
      int[] sums = workers.shared().ints(0, count);
      if (channels > 0 && terms <= MOST_FLOAT_TERMS) {
        for (int first = 0; first < count; first += channels) {
          sumPixels(x[0].bytes(), input, first, terms, channels, sums, workers.shared());
        }
      } else {
        sum(walk, x[0].bytes(), input, terms, count, sums);
      }
      float multiplier = input.scale() / (output.scale() * (float) terms);
      byte[] out = y[0].bytes();
      for (int i = 0; i < count; i++) {
        out[i] = output.requantize(sums[i], multiplier);
      }
    };
  }

  /** Returns the last extent if just the axes between the first and that are reduced, or zero. */
  private int channelsAfterPixels(Shape input) {
    int rank = input.rank();
    Shape kept = withOnes(input);
    boolean suits =
        kernels.areVectors()
            && rank > 2
            && kept.size(0) == input.size(0)
            && kept.size(-1) == input.size(-1)
            && kept.count(1, rank - 1) == 1;
    return suits ? input.size(-1) : 0;
  }

  private static void sum(
      Walk walk, byte[] values, ByteScale input, int terms, int count, int[] sums) {
    Arrays.fill(sums, 0, count, -terms * input.zeroPoint());
    int step = walk.stepA();
    int mask = input.mask();
    walk.range(
        0,
        walk.count(),
        (sum, value, index, length) -> {
          for (int i = 0; i < length; i++) {
            sums[sum + i * step] += values[index + i] & mask;
          }
        });
  }

  /** Sums one channels-last image as whole numbers in floats, several pixels at a time. */
  private void sumPixels(
      byte[] values,
      ByteScale input,
      int first,
      int pixels,
      int channels,
      int[] sums,
      Scratch scratch) {
    int lanes = kernels.micro().lanes();
    int block = Math.max(1, Math.min(pixels, BLOCK_ELEMENTS / channels)) * channels;
    float[] steps = scratch.floats(0, block + lanes);
    float[] totals = scratch.floats(1, block);
    Arrays.fill(totals, 0, block, 0);
    RowKernels rows = kernels.f32().rows();
    for (int done = 0, n; done < pixels * channels; done += n) {
      n = Math.min(block, pixels * channels - done);
      int vectors = Partition.ceilDiv(n, lanes);
      Copies.lines(
          kernels.micro(), values, input, first * pixels + done, 0, 1, vectors, steps, 0, 0);
      rows.add(totals, 0, steps, 0, totals, 0, n);
    }
    for (int at = channels; at < block; at += channels) {
      rows.add(totals, 0, totals, at, totals, 0, channels);
    }
    for (int channel = 0; channel < channels; channel++) {
      sums[first + channel] = (int) totals[channel];
    }
  }
}
