package dev.octet.internal.op.nn;

import static dev.octet.internal.op.Operator.check;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.kernel.f32.FloatKernels;
import dev.octet.internal.kernel.f32.Gemm;
import dev.octet.internal.kernel.f32.Matrix;
import dev.octet.internal.kernel.f32.Product;
import dev.octet.internal.kernel.f32.RowEpilogue;
import dev.octet.internal.kernel.f32.SumOrder;
import dev.octet.internal.kernel.f32.Taps;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Target;
import dev.octet.internal.op.Window;
import dev.octet.internal.parallel.Scratch;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** ConvTranspose: the weights times the input, scattered back through a convolution's window. */
record ConvTranspose(
    FloatKernels kernels,
    Gemm gemm,
    Window.Attributes attributes,
    int groups,
    int[] outputPadding,
    int[] outputShape)
    implements Operator {
  /** Filters in one task; a multiple of four, on which a matrix-vector product's order depends. */
  private static final int FILTERS_PER_TASK = 16;

  static ConvTranspose of(Node node, Target target) {
    return new ConvTranspose(
        target.kernels().f32(),
        new Gemm(target.kernels().f32()),
        Window.Attributes.of(node),
        Conv.groups(node),
        node.getInts("output_padding"),
        node.getInts("output_shape"));
  }

  @Override
  public DataType type(Inputs in, int output) {
    return Checks.allFloats(in);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Shape x = Conv.images(in);
    Shape w = Shape.of(in.shape(1).sizes());
    check(
        Checks.agree(x.dim(1), w.size(0)),
        "the input %s has %s channels, but the weights %s need %s",
        x,
        x.dim(1),
        w,
        w.size(0));
    check(w.size(0) % groups == 0, "%s channels do not divide into %s groups", w.size(0), groups);
    int filters = Shape.checked((long) w.size(1) * groups).size(0);
    Checks.vector(in, 2, "bias", filters);
    return List.of(Windows.outputShape(x.dim(0), filters, window(x, w).input()));
  }

  /** Returns the window of the convolution that this one undoes, whose input is our output. */
  private Window window(Shape x, Shape w) {
    int rank = x.rank() - 2;
    Window given = attributes.over(Shape.ofRank(rank).dims(), Windows.spatial(w));
    check(
        outputPadding.length == 0 || outputPadding.length == rank,
        "output_padding needs %s values",
        rank);
    check(Arrays.stream(outputPadding).allMatch(pad -> pad >= 0), "output_padding is negative");
    check(
        outputShape.length == 0 || outputShape.length == rank || outputShape.length == rank + 2,
        "output_shape needs %s values",
        rank);
    Window window =
        new Window(
            new int[rank],
            given.kernel(),
            given.strides(),
            given.dilations(),
            given.padsBefore(),
            given.padsAfter(),
            Windows.spatial(x));
    Arrays.setAll(
        window.input(),
        axis -> window.output()[axis] < 0 ? Shape.UNKNOWN_EXTENT : place(window, axis));
    return window;
  }

  /** Settles one axis's leading padding and returns its extent in our output. */
  private int place(Window window, int axis) {
    long size = window.output()[axis];
    long full =
        (size - 1) * window.strides()[axis]
            + (window.kernel()[axis] - 1L) * window.dilations()[axis]
            + 1
            + (outputPadding.length == 0 ? 0 : outputPadding[axis]);
    long extent;
    if (outputShape.length > 0 || attributes.autoPad().startsWith("SAME")) {
      extent =
          outputShape.length > 0
              ? outputShape[outputShape.length - window.rank() + axis]
              : size * window.strides()[axis];
      long total = Math.max(0, full - extent);
      window.padsBefore()[axis] =
          Shape.checked(attributes.autoPad().equals("SAME_UPPER") ? total / 2 : (total + 1) / 2)
              .size(0);
    } else if (attributes.autoPad().equals("VALID")) {
      window.padsBefore()[axis] = 0;
      extent = full;
    } else {
      extent = full - window.padsBefore()[axis] - window.padsAfter()[axis];
    }
    check(window.kernel()[axis] > 0, "the kernel is empty");
    return Shape.checked(extent).size(0);
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Shape w = in.shape(1);
    Window window = window(in.shape(0), w);
    Extents extents =
        new Extents(
            w.size(0) / groups,
            w.size(1),
            w.count(2, w.rank()),
            Shape.of(window.output()).count(),
            Shape.of(window.input()).count());
    int rows = extents.filters * extents.taps;
    // ONNX Runtime transposes stored weights ahead of time, which changes its order of sums.
    boolean transposedAhead = in.get(1).stored() && rows > 1 && extents.channels > 1;
    SumOrder order =
        SumOrder.computed(rows, extents.positions, extents.channels, !transposedAhead, false, true);
    Shape.checked(Math.min(extents.filters, FILTERS_PER_TASK), extents.taps, extents.positions);
    int parts = (extents.filters - 1) / FILTERS_PER_TASK + 1;
    Taps taps = Windows.taps(kernels, window);
    long cost = 2 * multiplyAdds(in, outputs);
    return (x, y, workers) ->
        workers.forEach(
            y[0].size(0) * groups * parts,
            cost,
            (task, scratch) -> {
              int first = task % parts * FILTERS_PER_TASK;
              Part part =
                  new Part(
                      task / parts, first, Math.min(FILTERS_PER_TASK, extents.filters - first));
              if (y[0].type() == DataType.FLOAT32) {
                float[] columns = multiply(extents, part, order, x, scratch);
                scatter(taps, extents, part, columns, y[0].floats());
                addBias(extents, part, Checks.optional(x, 2), y[0].floats());
              } else {
                plain(new WindowCursor(window), extents, part, x, y[0].doubles());
              }
            });
  }

  /** The sizes of one group. */
  private record Extents(int channels, int filters, int taps, int positions, int outputSize) {}

  /** Some filters of one group of one image. */
  private record Part(int batch, int first, int filters) {
    int plane(Extents extents) {
      return batch * extents.filters + first;
    }
  }

  private int weightsAt(Extents extents, Part part) {
    return (part.batch % groups * extents.channels * extents.filters + part.first) * extents.taps;
  }

  private float[] multiply(
      Extents extents, Part part, SumOrder order, NdArray[] in, Scratch scratch) {
    int rows = part.filters * extents.taps;
    float[] columns = scratch.floats(0, rows * extents.positions);
    Matrix weights =
        Matrix.of(in[1].floats(), weightsAt(extents, part), extents.channels, rows)
            .withRowStride(extents.filters * extents.taps)
            .transposed();
    Matrix image =
        Matrix.of(
            in[0].floats(),
            part.batch * extents.channels * extents.positions,
            extents.channels,
            extents.positions);
    gemm.multiply(
        new Product(
            weights,
            image,
            Matrix.of(columns, 0, rows, extents.positions),
            order,
            1f,
            false,
            RowEpilogue.NONE),
        scratch);
    return columns;
  }

  private static void scatter(Taps taps, Extents extents, Part part, float[] columns, float[] y) {
    int origin = part.plane(extents) * extents.outputSize;
    Arrays.fill(y, origin, origin + part.filters * extents.outputSize, 0f);
    taps.fold(columns, part.filters, y, origin);
  }

  private void addBias(Extents extents, Part part, float @Nullable [] bias, float[] y) {
    for (int filter = 0; bias != null && filter < part.filters; filter++) {
      int plane = part.plane(extents) + filter;
      float shift = bias[plane % (groups * extents.filters)];
      int at = plane * extents.outputSize;
      kernels.rows().scale(y, at, 1f, shift, y, at, extents.outputSize);
    }
  }

  private void plain(WindowCursor cursor, Extents extents, Part part, NdArray[] in, double[] y) {
    for (int filter = 0; filter < part.filters; filter++) {
      int plane = part.plane(extents) + filter;
      int origin = plane * extents.outputSize;
      Arrays.fill(
          y,
          origin,
          origin + extents.outputSize,
          Checks.orZero(in, 2, plane % (groups * extents.filters)));
      for (int position = 0; position < extents.positions; position++) {
        int count = cursor.moveTo(position);
        for (int channel = 0; channel < extents.channels; channel++) {
          double value =
              in[0]
                  .doubles()[
                  (part.batch * extents.channels + channel) * extents.positions + position];
          int weights =
              weightsAt(extents, part) + (channel * extents.filters + filter) * extents.taps;
          for (int i = 0; i < count; i++) {
            y[origin + cursor.offset(i)] += value * in[1].doubles()[weights + cursor.tap(i)];
          }
        }
      }
    }
  }

  @Override
  public long multiplyAdds(Inputs in, List<Shape> outputs) {
    return (long) in.shape(0).count() * in.shape(1).count(1, in.shape(1).rank());
  }
}
