package dev.octet.internal.op.shape;

import dev.octet.internal.op.Extents;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Strided;
import dev.octet.internal.tensor.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Takes evenly spaced elements along some axes. */
final class Slice implements Operator {
  private static final int STARTS = 1;
  private static final int ENDS = 2;
  private static final int AXES = 3;
  private static final int STEPS = 4;

  /** What is taken along one axis, with bounds as the model gives them. */
  private record Cut(int axis, long start, long end, long step) {
    int first(int extent) {
      return (int) clamp(start, extent, 0, step > 0 ? extent : extent - 1);
    }

    int length(int extent) {
      if (extent <= 0) {
        boolean whole = start == 0 && end >= Integer.MAX_VALUE && step == 1;
        return whole || extent == 0 ? extent : Shape.UNKNOWN_EXTENT;
      }
      long stop = step > 0 ? clamp(end, extent, 0, extent) : clamp(end, extent, -1, extent - 1);
      long span = (stop - first(extent)) * Long.signum(step);
      return span <= 0 ? 0 : (int) (1 + Math.abs((span - 1) / step));
    }

    private static long clamp(long index, int extent, int low, int high) {
      return Math.max(low, Math.min(index < 0 ? index + extent : index, high));
    }
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Shape input = in.shape(0);
    int[] dims = input.dims();
    if (in.has(AXES) ? !isGiven(in, AXES) : !in.shape(STARTS).isKnown()) {
      return Extents.pendingRank(dims.length);
    }
    if (!isGiven(in, STARTS) || !isGiven(in, ENDS) || in.has(STEPS) && !isGiven(in, STEPS)) {
      Arrays.stream(axes(in)).forEach(axis -> dims[axis] = Shape.UNKNOWN_EXTENT);
      return Extents.pending(Shape.of(dims));
    }
    for (Cut cut : cuts(in)) {
      dims[cut.axis()] = cut.length(dims[cut.axis()]);
    }
    return List.of(Shape.of(dims));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Shape input = in.shape(0);
    int[] strides = input.strides();
    int at = 0;
    for (Cut cut : cuts(in)) {
      at += cut.first(input.size(cut.axis())) * strides[cut.axis()];
      // A step too large for an int is never taken, since the axis then has one element.
      strides[cut.axis()] *= (int) cut.step();
    }
    return Strided.reading(outputs.get(0), at, strides);
  }

  private static boolean isGiven(Inputs in, int input) {
    return in.hasValue(input) || in.shape(input).equals(Shape.of(0));
  }

  private static int[] axes(Inputs in) {
    int rank = in.shape(0).rank();
    int count = in.shape(STARTS).isKnown() ? in.shape(STARTS).count() : 0;
    Operator.check(count <= rank, "%s axes are sliced, but the rank is %s", count, rank);
    return in.has(AXES) ? Extents.axesOrAll(in, AXES, rank) : IntStream.range(0, count).toArray();
  }

  private static List<Cut> cuts(Inputs in) {
    int[] axes = axes(in);
    long[] starts = Extents.integers(in, STARTS);
    long[] ends = Extents.integers(in, ENDS);
    long[] steps =
        in.has(STEPS)
            ? Extents.integers(in, STEPS)
            : LongStream.of(starts).map(start -> 1).toArray();
    Operator.check(
        starts.length == axes.length && ends.length == axes.length && steps.length == axes.length,
        "starts, ends, axes and steps must be equally long");
    List<Cut> cuts = new ArrayList<>();
    for (int i = 0; i < axes.length; i++) {
      Operator.check(steps[i] != 0, "a step is 0");
      cuts.add(new Cut(axes[i], starts[i], ends[i], steps[i]));
    }
    return cuts;
  }
}
