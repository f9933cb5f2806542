package dev.octet.internal.kernel.f32;

import dev.octet.internal.kernel.Scratch;
import dev.octet.internal.kernel.Workers;
import java.util.Arrays;

/**
 * A channels-first float32 convolution with ONNX Runtime's bits: for each image and group, the
 * filters times the unfolded input. Which order of sums that takes depends on the shapes.
 */
public final class Convolution {
  /** Unfolded values in one task of a single-filter convolution; shared rows make it fewer. */
  private static final int BAND_ELEMENTS = 12 * 1024;

  private static final int SHORTEST_BAND = 64;
  private static final int NINE_TAPS = 9;
  private static final int COLUMN_SLOT = Gemm.FIRST_SLOT;

  private final FloatKernels kernels;
  private final Gemm gemm;
  private final Taps taps;
  private final int groups;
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
    this.groups = groups;
    this.channels = channels;
    this.filters = filters;
    depth = channels * taps.count();
    positions = taps.outputSize();
    inputStarts = Matrix.evenlySpaced(images * groups, channels * taps.inputSize());
    outputStarts = Matrix.evenlySpaced(images * groups, filters * positions);
    weightStarts = new int[images * groups];
    Arrays.setAll(weightStarts, batch -> batch % groups * filters * depth);
  }

  /** Convolves {@code x} with the filters {@code w}. The stage's row bias is the filters' bias. */
  public void run(float[] x, float[] w, OutputStage stage, float[] y, Workers workers) {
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
      singleFilters(new Unfolded(x, channels, taps, positions), w, stage, y, workers);
    } else {
      manyFilters(x, w, stage, y, workers);
    }
  }

  private void multiply(
      float[] w,
      RightOperand right,
      SumOrder order,
      OutputStage stage,
      float[] y,
      Workers workers) {
    Matrix left = Matrix.of(w, weightStarts, filters, depth);
    Matrix result = new Matrix(y, outputStarts, filters, right.columns(), positions, 1);
    gemm.multiply(new Product(left, right, result, order, 1f, false, stage), workers);
  }

  /**
   * ONNX Runtime takes the positions in slices unless the filters outnumber them, and a last slice
   * of one position is a matrix-vector product, as is an output of one position.
   */
  private void manyFilters(float[] x, float[] w, OutputStage stage, float[] y, Workers workers) {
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
      float[] w,
      int block,
      OutputStage stage,
      float[] y,
      Scratch scratch) {
    int[] rows = scratch.ints(Gemm.OPERAND_SLOT, depth);
    float[] buffer = unfolded.unfoldAll(batch, positions - 1, 1, rows, scratch);
    float[] column = scratch.floats(COLUMN_SLOT, depth);
    for (int k = 0; k < depth; k++) {
      column[k] = buffer[rows[k]];
    }
    for (int filter = 0; filter < filters; filter++) {
      int at = outputStarts[batch] + (filter + 1) * positions - 1;
      int weights = weightStarts[batch] + filter * depth;
      y[at] = 0f;
      for (int k = 0; k < depth; k += block) {
        y[at] +=
            VectorProduct.dot(
                w, weights + k, column, k, Math.min(block, depth - k), filter, filters);
      }
      stage.apply(kernels.rows(), y, at, batch * filters + filter, positions - 1, y, at, 1);
    }
  }

  /** Depthwise convolution, and any other with one filter a group. */
  private void singleFilters(
      Unfolded unfolded, float[] w, OutputStage stage, float[] y, Workers workers) {
    int longest = Math.max(SHORTEST_BAND, BAND_ELEMENTS / Math.max(depth, 1));
    int band =
        Tiling.roundUp(
            Tiling.parts(positions, Tiling.parts(positions, longest)), WindowKernels.OVERRUN);
    int bands = Tiling.parts(positions, band);
    int units = outputStarts.length * bands;
    int unitsPerTask = Math.max(1, 4 * longest / band);
    workers.forEach(
        Tiling.parts(units, unitsPerTask),
        4L * outputStarts.length * positions * depth,
        (task, scratch) -> {
          int end = (int) Math.min(units, (task + 1L) * unitsPerTask);
          for (int unit = task * unitsPerTask; unit < end; unit++) {
            int position = unit % bands * band;
            filterBand(
                unfolded,
                unit / bands,
                position,
                Math.min(band, positions - position),
                w,
                stage,
                y,
                scratch);
          }
        });
  }

  private void filterBand(
      Unfolded unfolded,
      int batch,
      int position,
      int n,
      float[] w,
      OutputStage stage,
      float[] y,
      Scratch scratch) {
    int[] rows = scratch.ints(Gemm.OPERAND_SLOT, depth);
    float[] buffer = unfolded.unfoldAll(batch, position, n, rows, scratch);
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
              stage.shift(batch % groups),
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
