package dev.octet.internal.op.quantized;

import static dev.octet.internal.op.Operator.check;

import dev.octet.internal.ir.Node;
import dev.octet.internal.op.Expect;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.tensor.Shape;

/**
 * Which elements of a tensor share a scale: all, a slice along an axis, or a block along it.
 *
 * @param blockSize zero unless the scales are blocked
 */
record Granularity(int axis, int blockSize) {
  /** The work on elements whose scales start at an index and advance by a step of 0 or 1. */
  @FunctionalInterface
  interface Run {
    void apply(int from, int to, int scale, int step);
  }

  /** Calls a run for all the elements in a range. */
  @FunctionalInterface
  interface Walk {
    void over(int from, int to, Run run);
  }

  static Granularity of(Node node) {
    int blockSize = node.getInt("block_size", 0);
    check(blockSize >= 0, "block_size must not be negative, but is %s", blockSize);
    return new Granularity(node.getInt("axis", 1), blockSize);
  }

  /** Refuses a scale (input 1) or zero point (input 2) whose known extents do not fit input 0. */
  void checkShapes(Inputs in) {
    Shape scale = in.shape(1);
    if (!scale.isKnown()) {
      return;
    }
    if (in.has(2) && in.shape(2).isKnown()) {
      check(
          in.shape(2).equals(scale) || (scale.count() == 1 && in.shape(2).count() == 1),
          "the zero point has the shape %s, but the scale %s",
          in.shape(2),
          scale);
    }
    Shape data = in.shape(0);
    if (scale.count() == 1 || !data.hasRank()) {
      return;
    }
    int extent = data.dim(axis);
    if (blockSize == 0) {
      Expect.shape(in, 1, "the scale along axis " + axis + " of " + data, extent);
    } else {
      int blocks = extent < 0 ? Expect.ANY : blocks(extent);
      Expect.shape(in, 1, "the blocked scale of " + data, data.with(axis, blocks).dims());
    }
  }

  Walk walk(Shape data, Shape scale) {
    if (scale.count() == 1) {
      return (from, to, run) -> run.apply(from, to, 0, 0);
    }
    int extent = data.size(axis);
    int inner = data.count(data.axis(axis) + 1, data.rank());
    return (from, to, run) -> {
      int at = from;
      while (at < to) {
        at = runFrom(at, to, extent, inner, run);
      }
    };
  }

  /** Applies the longest run that starts at an element, and returns its end. */
  private int runFrom(int at, int limit, int extent, int inner, Run run) {
    int within = at % inner;
    int position = at / inner % extent;
    int length = inner - within;
    int scale = position;
    int step = 0;
    if (blockSize > 0) {
      scale = (at / inner / extent * blocks(extent) + position / blockSize) * inner + within;
      step = inner == 1 ? 0 : 1;
      length = inner == 1 ? Math.min(blockSize - position % blockSize, extent - position) : length;
    } else if (inner == 1) {
      length = extent - position;
      step = 1;
    }
    int end = at + Math.min(length, limit - at);
    run.apply(at, end, scale, step);
    return end;
  }

  private int blocks(int extent) {
    return (int) (((long) extent + blockSize - 1) / blockSize);
  }
}
