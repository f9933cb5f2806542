package dev.octet.internal.op.vision;

import static dev.octet.internal.op.Operator.check;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.op.Expect;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** GridSample over any number of spatial axes. */
record GridSample(Interpolation mode, Padding padding, boolean alignCorners) implements Operator {
  private static final int TILE_POINTS = 256;

  /** Coordinates are cut here, far outside any image, so that they convert to integers. */
  private static final double FAR = 0x1p40;

  /** The values of {@code padding_mode}. */
  enum Padding {
    ZEROS,
    BORDER,
    REFLECTION
  }

  static GridSample of(Node node) {
    return new GridSample(
        Expect.choice(node, "mode", Interpolation.LINEAR),
        Expect.choice(node, "padding_mode", Padding.ZEROS),
        node.getFlag("align_corners", false));
  }

  @Override
  public DataType type(Inputs in, int output) {
    in.requireType(1, DataType::isFloat);
    return in.type(0);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Shape x = in.shape(0);
    int rank = x.rank();
    check(rank >= 3, "X needs a batch, channels and a spatial axis, but has the shape %s", x);
    int[] expected = Shape.ofRank(rank).with(0, x.dim(0)).with(-1, rank - 2).dims();
    Shape grid = Expect.shape(in, 1, "grid", expected);
    return List.of(x.slice(0, 2).concat(grid.slice(1, rank - 1)));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Shape input = in.shape(0);
    check(input.count() > 0, "an empty image cannot be sampled");
    int channels = input.size(1);
    int plane = input.count(2, input.rank());
    int points = outputs.get(0).count(2, input.rank());
    int tiles = (points - 1) / TILE_POINTS + 1;
    return (x, y, workers) ->
        workers.forEach(
            input.size(0) * tiles,
            40L * y[0].count(),
            (tile, scratch) -> {
              int batch = tile / tiles;
              int first = tile % tiles * TILE_POINTS;
              int count = Math.min(TILE_POINTS, points - first);
              Taps taps = locate(x[1], batch * points + first, count, input);
              for (int c = batch * channels; c < (batch + 1) * channels; c++) {
                taps.gather(x[0], c * plane, y[0], c * points + first);
              }
            });
  }

  private Taps locate(NdArray grid, int first, int count, Shape input) {
    int spatial = input.rank() - 2;
    int[] strides = input.strides();
    Taps taps = new Taps(count);
    Taps axes = new Taps(spatial);
    for (int point = first; point < first + count; point++) {
      axes.clear();
      // A grid lists the coordinates of the innermost axis first.
      for (int i = 0; i < spatial; i++) {
        int axis = input.rank() - 1 - i;
        int size = input.size(axis);
        addAxis(axes, pixel(grid, point * spatial + i, size), size, strides[axis]);
      }
      taps.addProduct(axes, 1);
      taps.endPoint();
    }
    return taps;
  }

  /** Turns a coordinate in [-1, 1] into pixels, in the grid's own precision. */
  private double pixel(NdArray grid, int index, int size) {
    double pixel;
    if (grid.type() == DataType.FLOAT32) {
      float shifted = grid.floats()[index] + 1;
      pixel = alignCorners ? shifted / 2 * (size - 1) : (shifted * size - 1) / 2;
    } else {
      double shifted = grid.getDouble(index) + 1;
      pixel = alignCorners ? shifted / 2 * (size - 1) : (shifted * size - 1) / 2;
    }
    return pixel >= -FAR ? Math.min(pixel, FAR) : -FAR;
  }

  private void addAxis(Taps axes, double pixel, int size, int stride) {
    if (mode == Interpolation.NEAREST) {
      addSample(axes, (long) Math.rint(pixel), 1, size, stride);
    } else {
      long floor = (long) Math.floor(pixel);
      for (long i = floor - mode.radius() + 1; i <= floor + mode.radius(); i++) {
        double weight = mode.weight(pixel - (double) i, Interpolation.CUBIC_COEFFICIENT);
        addSample(axes, i, weight, size, stride);
      }
    }
    axes.endPoint();
  }

  private void addSample(Taps axes, long index, double weight, int size, int stride) {
    long inside =
        switch (padding) {
          case ZEROS -> index;
          case BORDER -> Math.max(0, Math.min(index, size - 1));
          case REFLECTION -> reflect(index, size);
        };
    if (inside >= 0 && inside < size) {
      axes.add((int) inside * stride, weight);
    }
  }

  /** The mirror stands on the outermost samples if corners are aligned, and else beyond them. */
  private long reflect(long index, int size) {
    long period = alignCorners ? Math.max(1, 2L * size - 2) : 2L * size;
    long phase = Math.floorMod(index, period);
    return phase < size ? phase : period - phase - (alignCorners ? 0 : 1);
  }
}
