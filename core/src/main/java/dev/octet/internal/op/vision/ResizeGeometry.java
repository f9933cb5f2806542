package dev.octet.internal.op.vision;

import static dev.octet.internal.op.Operator.check;

import dev.octet.internal.ir.Node;
import dev.octet.internal.op.Expect;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Turns Resize's {@code roi}, {@code scales} and {@code sizes} into a description of each axis. */
record ResizeGeometry(ResizeAxis.Transform transform, int[] axes, Policy policy) {
  private static final int ROI = 1;
  private static final int SCALES = 2;
  private static final int SIZES = 3;

  /** The values of {@code keep_aspect_ratio_policy}. */
  enum Policy {
    STRETCH,
    NOT_LARGER,
    NOT_SMALLER
  }

  static ResizeGeometry of(Node node) {
    return new ResizeGeometry(
        Expect.choice(node, "coordinate_transformation_mode", ResizeAxis.Transform.HALF_PIXEL),
        node.getInts("axes"),
        Expect.choice(node, "keep_aspect_ratio_policy", Policy.STRETCH));
  }

  /** Returns every axis of the input; an output extent is negative if it is not yet known. */
  List<ResizeAxis> resolve(Inputs in) {
    Shape shape = in.shape(0);
    int[] chosen = chosenAxes(shape);
    boolean bySize = isGiven(in, SIZES);
    check(bySize != isGiven(in, SCALES), "exactly one of scales and sizes must be given");
    NdArray target = in.value(bySize ? SIZES : SCALES);
    check(
        target.count() == chosen.length,
        "%s needs %s values, not %s",
        bySize ? "sizes" : "scales",
        chosen.length,
        target.count());
    float[] region = region(in, chosen.length);
    List<ResizeAxis> result = new ArrayList<>();
    for (int extent : shape.dims()) {
      result.add(new ResizeAxis(transform, extent, extent, 1, 0, 1));
    }
    for (int i = 0; i < chosen.length; i++) {
      int input = shape.dim(chosen[i]);
      float scale = bySize ? scaleFromSizes(shape, chosen, target, i) : scale(target, i);
      int output =
          bySize && policy == Policy.STRETCH
              ? Shape.checked(target.getLong(i)).size(0)
              : scaled(input, scale, bySize);
      result.set(
          chosen[i],
          new ResizeAxis(transform, input, output, scale, region[i], region[chosen.length + i]));
    }
    return result;
  }

  private int[] chosenAxes(Shape shape) {
    if (axes.length == 0) {
      return IntStream.range(0, shape.rank()).toArray();
    }
    int[] chosen = Arrays.stream(axes).map(shape::axis).distinct().toArray();
    check(chosen.length == axes.length, "axes names an axis twice");
    return chosen;
  }

  private static boolean isGiven(Inputs in, int index) {
    return in.has(index) && in.shape(index).count() > 0;
  }

  private float[] region(Inputs in, int count) {
    if (transform == ResizeAxis.Transform.TF_CROP_AND_RESIZE && isGiven(in, ROI)) {
      float[] region = in.value(ROI).toFloatArray();
      check(region.length == 2 * count, "roi needs %s values, not %s", 2 * count, region.length);
      return region;
    }
    float[] whole = new float[2 * count];
    Arrays.fill(whole, count, whole.length, 1);
    return whole;
  }

  private static float scale(NdArray scales, int i) {
    float scale = (float) scales.getDouble(i);
    check(scale > 0 && Float.isFinite(scale), "a scale must be positive, not %s", scale);
    return scale;
  }

  private float scaleFromSizes(Shape shape, int[] chosen, NdArray sizes, int i) {
    if (policy == Policy.STRETCH) {
      return ratio(sizes.getLong(i), shape.dim(chosen[i]));
    }
    float scale = ratio(sizes.getLong(0), shape.size(chosen[0]));
    for (int other = 1; other < chosen.length; other++) {
      float ratio = ratio(sizes.getLong(other), shape.size(chosen[other]));
      scale = policy == Policy.NOT_LARGER ? Math.min(scale, ratio) : Math.max(scale, ratio);
    }
    return scale;
  }

  private static float ratio(long size, int input) {
    check(size >= 0, "a size must not be negative, but one is %s", size);
    return input <= 0 ? 1 : (float) size / input;
  }

  private static int scaled(int input, float scale, boolean toNearest) {
    if (scale == 1) {
      return input;
    }
    if (input < 0) {
      return Shape.UNKNOWN_EXTENT;
    }
    double length = scale * input;
    return Shape.checked((long) (toNearest ? length + 0.5 : length)).size(0);
  }
}
