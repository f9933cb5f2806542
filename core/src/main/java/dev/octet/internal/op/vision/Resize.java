package dev.octet.internal.op.vision;

import static dev.octet.internal.op.Operator.check;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.op.Expect;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.NotYetKnown;
import dev.octet.internal.tensor.Shape;
import java.util.List;
import java.util.stream.IntStream;

/** Resize, which chooses among the nearest, bilinear and general separable steps. */
record Resize(
    ResizeGeometry geometry,
    Interpolation mode,
    NearestResize.Rounding rounding,
    SeparableResize.Filter filter,
    float extrapolation)
    implements Operator {
  static Resize of(Node node) {
    Interpolation mode = Expect.choice(node, "mode", Interpolation.NEAREST);
    return new Resize(
        ResizeGeometry.of(node),
        mode,
        Expect.choice(node, "nearest_mode", NearestResize.Rounding.ROUND_PREFER_FLOOR),
        new SeparableResize.Filter(
            mode,
            node.getFloat("cubic_coeff_a", Interpolation.CUBIC_COEFFICIENT),
            node.getFlag("antialias", false),
            node.getFlag("exclude_outside", false)),
        node.getFloat("extrapolation_value", 0));
  }

  @Override
  public DataType type(Inputs in, int output) {
    Expect.integers(in, 3);
    return in.requireType(
        0, type -> mode == Interpolation.NEAREST || type.isFloat() || type.isInteger());
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    int rank = in.shape(0).rank();
    List<ResizeAxis> axes;
    try {
      axes = geometry.resolve(in);
    } catch (NotYetKnown unknown) {
      if (in.shape(0).isKnown()) {
        throw unknown;
      }
      return List.of(Shape.ofRank(rank));
    }
    for (ResizeAxis axis : axes) {
      check(axis.input() != 0 || axis.output() <= 0, "an empty axis cannot be enlarged");
    }
    return List.of(Shape.of(axes.stream().mapToInt(ResizeAxis::output).toArray()));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    List<ResizeAxis> axes = geometry.resolve(in);
    int[] changed =
        IntStream.range(0, axes.size()).filter(axis -> !axes.get(axis).isUnchanged()).toArray();
    if (changed.length == 0) {
      return (x, y, workers) ->
          System.arraycopy(x[0].storage(), 0, y[0].storage(), 0, y[0].count());
    }
    Step inside = interpolate(in, axes, changed[0], changed[changed.length - 1]);
    if (geometry.transform() != ResizeAxis.Transform.TF_CROP_AND_RESIZE) {
      return inside;
    }
    return (x, y, workers) -> {
      inside.run(x, y, workers);
      for (int axis : changed) {
        extrapolate(y[0], axis, axes.get(axis));
      }
    };
  }

  private Step interpolate(Inputs in, List<ResizeAxis> axes, int first, int last) {
    if (mode == Interpolation.NEAREST) {
      return new NearestResize(in.shape(0), axes, last, rounding);
    }
    if (mode == Interpolation.LINEAR
        && !filter.antialias()
        && BilinearResize.handles(in.type(0))
        && axes.size() >= 2
        && last - first <= 1) {
      int rows = Math.max(0, first == last && last == axes.size() - 1 ? last - 1 : first);
      return new BilinearResize(in.shape(0), rows, axes.get(rows), axes.get(rows + 1));
    }
    return new SeparableResize(in.shape(0), axes, first, filter);
  }

  private void extrapolate(NdArray y, int index, ResizeAxis axis) {
    int inner = y.shape().count(index + 1, y.rank());
    for (int run = 0; run < y.count() / inner; run++) {
      if (axis.isOutside(run % axis.output())) {
        for (int i = 0; i < inner; i++) {
          y.setDouble(run * inner + i, extrapolation);
        }
      }
    }
  }
}
