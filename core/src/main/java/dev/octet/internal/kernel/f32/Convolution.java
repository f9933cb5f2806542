package dev.octet.internal.kernel.f32;

import dev.octet.internal.kernel.Scratch;
import dev.octet.internal.kernel.Workers;
import java.util.Arrays;

/**
 * A channels-first float32 convolution with ONNX Runtime's bits: for each image and group, the
 * filters times the unfolded input. Which order of sums that takes depends on the shapes.
 */
public final class Convolution {

  private static final int NINE_TAPS = 9;
  private static final int COLUMN_SLOT = Gemm.FIRST_SLOT;
  private static final int WEIGHTS_SLOT = Gemm.FIRST_SLOT + 1;

  private final FloatKernels kernels;
  private final Gemm gemm;
  private final Taps taps;

  private final int channels;
  private final int filters;
  private final int depth;
  private final int positions;
  private final int[] inputStarts;
  private final int[] weightStarts;
  private final int[] outputStarts;

  /** The counts of channels and filters are those of one group. */
  public Convolution(
      FloatKernels kernels, Taps taps, int images, int groups, int channels, int filters) {
    this.kernels = kernels;
    this.gemm = new Gemm(kernels);
    this.taps = taps;

    this.channels = channels;
    this.filters = filters;
    depth = channels * taps.count();
    positions = taps.outputSize();
    inputStarts = Matrix.evenlySpaced(images * groups, channels * taps.inputSize());
    outputStarts = Matrix.evenlySpaced(images * groups, filters * positions);
    weightStarts = new int[images * groups];
    Arrays.setAll(weightStarts, batch -> batch % groups * filters * depth);
  }

  /** Views the filters of all groups as {@link #run} takes them. */
  public Matrix filters(float[] w) {
    return Matrix.of(w, weightStarts, filters, depth);
  }

  /**
   * Convolves {@code x}. The stage's row bias is the filters' bias.
   *
   * @param w from {@link #filters}, or packed if there is one group with many filters
   */
  public void run(float[] x, LeftOperand w, OutputStage stage, float[] y, Workers workers) {
    boolean direct = taps.rank() == 2 && taps.isDenseAndUnpadded();
    if (taps.count() == 1 && taps.isDenseAndUnpadded()
        || direct && channels == 1 && !taps.spansRows() && taps.spansColumn()) {
      Matrix planes = Matrix.of(x, inputStarts, depth, positions);
      multiply(
          w,
          planes,
          SumOrder.computed(filters, positions, depth, false, false, true),
          stage,
          y,
          workers);
    } else if (direct && channels == 1 && taps.spansRows()) {
      Matrix windows = new Matrix(x, inputStarts, depth, positions, 1, taps.inputWidth());
      boolean transposed = filters == 1 || taps.inputWidth() > 1;
      multiply(
          w,
          windows,
          SumOrder.computed(filters, positions, depth, false, transposed, true),
          stage,
          y,
          workers);
    } else if (filters == 1) {
      singleFilters(
          new Unfolded(x, channels, taps, positions), ((Matrix) w).data(), stage, y, workers);
    } else {
      manyFilters(x, w, stage, y, workers);
    }
  }

  private void multiply(
      LeftOperand left,
      RightOperand right,
      SumOrder order,
      OutputStage stage,
      float[] y,
      Workers workers) {

    Matrix result = new Matrix(y, outputStarts, filters, right.columns(), positions, 1);
    gemm.multiply(new Product(left, right, result, order, 1f, false, stage), workers);
  }

  /**
   * ONNX Runtime takes the positions in slices unless the filters outnumber them, and a last slice
   * of one position is a matrix-vector product, as is an output of one position.
   */
  private void manyFilters(
      float[] x, LeftOperand w, OutputStage stage, float[] y, Workers workers) {
    SumOrder order = SumOrder.blocks(positions, depth);
    boolean sliced = filters <= positions && taps.rank() <= 3;
    boolean loneLast =
        positions == 1 || sliced && positions % SumOrder.sliceWidth(positions, depth) == 1;
    Unfolded unfolded = new Unfolded(x, channels, taps, loneLast ? positions - 1 : positions);
    multiply(w, unfolded, order, stage, y, workers);
    if (loneLast) {
      int block = sliced ? order.block() : depth;
      workers.forEach(
          outputStarts.length,
          8L * outputStarts.length * filters * depth,
          (batch, scratch) -> lastPosition(unfolded, batch, w, block, stage, y, scratch));
    }
  }

  private void lastPosition(
      Unfolded unfolded,
      int batch,
      LeftOperand w,
      int block,
      OutputStage stage,
      float[] y,
      Scratch scratch) {
    Unfolding unfolding = taps.unfolding(positions - 1, 1, scratch);
    int[] rows = unfolded.rows(unfolding, scratch);
    float[] buffer = unfolding.buffer(channels, scratch);
    unfolded.unfoldAll(unfolding, batch, buffer);
    float[] weights = scratch.floats(WEIGHTS_SLOT, depth);
    float[] column = scratch.floats(COLUMN_SLOT, depth);
    for (int k = 0; k < depth; k++) {
      column[k] = buffer[rows[k]];
    }
    for (int filter = 0; filter < filters; filter++) {
      int at = outputStarts[batch] + (filter + 1) * positions - 1;
      w.copyRow(batch, filter, 0, weights, 0, depth);
      y[at] = 0f;
      for (int k = 0; k < depth; k += block) {
        y[at] +=
            VectorProduct.dot(weights, k, column, k, Math.min(block, depth - k), filter, filters);
      }
      stage.apply(kernels.rows(), y, at, batch * filters + filter, positions - 1, y, at, 1);
    }
  }

  /** Depthwise convolution, and any other with one filter a group. */
  private void singleFilters(
      Unfolded unfolded, float[] w, OutputStage stage, float[] y, Workers workers) {
    Bands bands = Bands.of(outputStarts.length, positions, depth, workers.threads());
    bands.forEach(
        workers,
        (first, end, position, n, scratch) -> {
          Unfolding unfolding = taps.unfolding(position, n, scratch);
          int[] rows = unfolded.rows(unfolding, scratch);
          float[] buffer = unfolding.buffer(channels, scratch);
          for (int batch = first; batch < end; batch++) {
            unfolded.unfoldAll(unfolding, batch, buffer);
            filterBand(buffer, rows, batch, position, n, w, stage, y);
          }
        });
  }

  private void filterBand(
      float[] buffer,
      int[] rows,
      int batch,
      int position,
      int n,
      float[] w,
      OutputStage stage,
      float[] y) {
    int at = outputStarts[batch] + position;
    if (depth == NINE_TAPS && stage.residual() == null) {
      Activation activation = stage.activation();
      kernels
          .windows()
          .sumNineRows(
              w,
              weightStarts[batch],
              buffer,
              rows,
              stage.shift(batch),
              activation.low(),
              activation.high(),
              y,
              at,
              n);
      stage.applyFunction(y, at, n);
    } else {
      Arrays.fill(y, at, at + n, 0f);
      VectorProduct.addRows(
          kernels.windows(), w, weightStarts[batch], buffer, 0, rows, depth, y, at, n);
      stage.apply(kernels.rows(), y, at, batch, position, y, at, n);
    }
  }
}
