package dev.octet.internal.kernel.int8.conv;

import static dev.octet.internal.kernel.conv.Partition.ceilDiv;
import static dev.octet.internal.kernel.conv.Partition.roundUp;
import static dev.octet.internal.kernel.int8.Int8GemmKernels.DENSE_DEPTH;
import static dev.octet.internal.kernel.int8.Int8GemmKernels.GROUP;
import static dev.octet.internal.kernel.int8.WinogradKernels.CELLS;
import static dev.octet.internal.kernel.int8.WinogradKernels.LINE_PITCH;
import static dev.octet.internal.kernel.int8.WinogradKernels.PIXEL_PITCH;
import static dev.octet.internal.kernel.int8.WinogradKernels.SIDE;
import static dev.octet.internal.kernel.int8.WinogradKernels.SUM_SHEET;
import static dev.octet.internal.kernel.int8.WinogradKernels.SUM_STEP;
import static dev.octet.internal.kernel.int8.WinogradKernels.TERM_SHEET;
import static dev.octet.internal.kernel.int8.WinogradKernels.TERM_STEP;

import dev.octet.internal.kernel.chain.Block;
import dev.octet.internal.kernel.chain.Epilogue;
import dev.octet.internal.kernel.chain.IntegerEpilogues;
import dev.octet.internal.kernel.int8.Int8GemmKernels;
import dev.octet.internal.kernel.int8.Int8Kernels;
import dev.octet.internal.kernel.int8.WinogradKernels;
import dev.octet.internal.kernel.int8.gemm.Rows;
import dev.octet.internal.kernel.micro.AlignedBuffer;
import dev.octet.internal.kernel.micro.Copies;
import dev.octet.internal.kernel.micro.FloatTiles;
import dev.octet.internal.kernel.micro.MicroKernels;
import dev.octet.internal.math.ByteScale;
import dev.octet.internal.parallel.Scratch;
import dev.octet.internal.parallel.Workers;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A three by three convolution in 16 products for each four pixels, rather than 36. Every value on
 * the way is a whole number that floats hold, so the sums are exact.
 */
final class WinogradConvolution implements Convolution {
  private static final int TERMS = SIDE * SIDE;

  /** The distance between the sums of the cells' upper and lower pixels. */
  private static final int PIXEL_LINE = 2 * CELLS * PIXEL_PITCH;

  /** With fewer filters, the transforms cost what the products save. */
  private static final int LEAST_OUTPUTS = 16;

  /** The weights take 3.6 times their usual space, so larger layers do without. */
  private static final int MOST_OUTPUTS = 2 * DENSE_DEPTH;

  private final MicroKernels kernels;
  private final WinogradKernels transforms;
  private final int[][] panels;
  private final int channels;
  private final int outputs;

  private WinogradConvolution(
      MicroKernels kernels, WinogradKernels transforms, int[][] panels, Filters filters) {
    this.kernels = kernels;
    this.transforms = transforms;
    this.panels = panels;
    channels = filters.groupChannels();
    outputs = filters.outputs();
  }

  /** Returns null unless the filters suit, for a window without strides or dilation. */
  static @Nullable Convolution pack(Int8Kernels kernels, Filters filters) {
    Int8GemmKernels vectors = kernels.gemm();
    if (vectors == null
        || !Arrays.equals(filters.kernel(), new int[] {3, 3})
        || filters.groups() > 1
        || filters.groupChannels() < GROUP
        || filters.groupChannels() > DENSE_DEPTH
        || filters.outputs() < LEAST_OUTPUTS
        || filters.outputs() > MOST_OUTPUTS) {
      return null;
    }
    int[][] panels = WinogradWeights.pack(filters, kernels.micro().lanes());
    return panels == null
        ? null
        : new WinogradConvolution(kernels.micro(), vectors.winograd(), panels, filters);
  }

  @Override
  public void run(
      byte[] images, ByteScale scale, ImageWindow window, Epilogue epilogue, Workers workers) {
    Cells cells =
        new Cells(
            window,
            window.withEvenOutput().rows(images, scale, workers.shared()),
            IntegerEpilogues.onFloats(kernels, epilogue));
    int count = window.batch() * cells.down * cells.across;
    int blockCells =
        Math.min(
            CELLS, roundUp(ceilDiv(count, roundUp(ceilDiv(count, CELLS), workers.threads())), 2));
    workers.forEach(
        ceilDiv(count, blockCells),
        (long) count * TERMS * channels * outputs,
        (block, scratch) ->
            cells.run(
                block * blockCells, Math.min(blockCells, count - block * blockCells), scratch));
  }

  /** One thread's terms and their sums. */
  private static final class Buffers {
    final AlignedBuffer<float[]> lines = AlignedBuffer.ofFloats();
    final AlignedBuffer<float[]> terms = AlignedBuffer.ofFloats();
    final AlignedBuffer<float[]> panel = AlignedBuffer.ofFloats();
    final AlignedBuffer<float[]> sums = AlignedBuffer.ofFloats();
    final AlignedBuffer<float[]> pixels = AlignedBuffer.ofFloats();
    final Block block = new Block();

    void reserve(MicroKernels kernels, long work) {
      lines.reserve(kernels, SIDE * LINE_PITCH, work);
      terms.reserve(kernels, 2 * TERM_SHEET, work);
      panel.reserve(kernels, DENSE_DEPTH * SUM_STEP, work);
      sums.reserve(kernels, SIDE * SUM_SHEET, work);
      pixels.reserve(kernels, 2 * PIXEL_LINE, work);
    }
  }

  /** The cells of one run's images, numbered line by line. */
  private final class Cells {
    private final Rows rows;
    private final Epilogue epilogue;
    private final int height;
    private final int width;
    private final int down;
    private final int across;

    Cells(ImageWindow window, Rows rows, Epilogue epilogue) {
      this.rows = rows;
      this.epilogue = epilogue;
      height = window.output()[0];
      width = window.output()[1];
      down = ceilDiv(height, 2);
      across = ceilDiv(width, 2);
    }

    void run(int first, int count, Scratch scratch) {
      long work = (long) count * TERMS * channels * outputs;
      Buffers buffers = scratch.object(Buffers.class, Buffers::new);
      buffers.reserve(kernels, work);
      for (int done = 0, run; done < count; done += run) {
        run = adjacent(first + done, count - done);
        spread(first + done, run, buffers, done * FloatTiles.LEFT_PITCH);
      }
      MicroKernels.Tiles tiles = Objects.requireNonNull(kernels.tiles());
      int vectors = ceilDiv(outputs, kernels.lanes());
      for (int vector = 0; vector < vectors; vector += tiles.panelVectors()) {
        int width = Math.min(tiles.panelVectors(), vectors - vector);
        multiply(tiles, vector, width, count, buffers);
        for (int done = 0, run; done < count; done += run) {
          run = adjacent(first + done, count - done);
          write(first + done, run, vector, width, buffers, 2 * done * PIXEL_PITCH, scratch);
        }
      }
    }

    /** Returns how many of some cells lie on the first one's line. */
    private int adjacent(int cell, int most) {
      return Math.min(most, across - cell % across);
    }

    private void spread(int cell, int count, Buffers buffers, int offset) {
      int start = rows.start(cell / across * 4 * across + cell % across * 2);
      float[] lines = buffers.lines.array();
      int copied = Math.min(GROUP, 2 * kernels.lanes());
      for (int next = 0; next < channels; next += GROUP) {
        // A last group overlaps the one before it.
        int channel = Math.min(next, channels - GROUP);
        for (int lane = 0; lane < GROUP; lane += copied) {
          Copies.rectangle(
              kernels,
              copied / kernels.lanes(),
              rows.data(),
              rows.scale(),
              start + channel + lane,
              rows.steps()[1],
              channels,
              SIDE,
              2 * count + 2,
              lines,
              buffers.lines.origin() + lane,
              LINE_PITCH,
              GROUP);
        }
        transforms.spread(
            lines,
            buffers.lines.origin(),
            count,
            buffers.terms.array(),
            buffers.terms.origin() + offset + channel);
      }
    }

    private void multiply(
        MicroKernels.Tiles tiles, int first, int vectors, int count, Buffers buffers) {
      int lanes = kernels.lanes();
      float[] panel = buffers.panel.array();
      for (int term = 0; term < TERMS; term++) {
        for (int i = 0; i < vectors; i += 2) {
          transforms.widenWeights(
              panels[(first + i) / 2],
              term * channels * lanes,
              channels,
              panel,
              buffers.panel.origin() + i * lanes,
              tiles.panelVectors() * lanes);
        }
        FloatTiles.multiply(
            tiles,
            buffers.terms.array(),
            buffers.terms.origin()
                + term / (TERMS / 2) * TERM_SHEET
                + term % (TERMS / 2) * TERM_STEP,
            FloatTiles.BY_ROWS,
            0,
            count,
            panel,
            buffers.panel.origin(),
            channels,
            vectors,
            buffers.sums.array(),
            buffers.sums.origin() + term / SIDE * SUM_SHEET + term % SIDE * SUM_STEP,
            false,
            1);
      }
      for (int i = 0; i < vectors; i++) {
        for (int line = 0; line < 2; line++) {
          int offset = buffers.pixels.origin() + line * PIXEL_LINE + i * lanes;
          transforms.combine(
              buffers.sums.array(),
              buffers.sums.origin() + i * lanes,
              line,
              count,
              buffers.pixels.array(),
              offset);
        }
      }
    }

    /** Leaves out what an odd height or width adds. */
    private void write(
        int cell, int count, int vector, int vectors, Buffers buffers, int place, Scratch scratch) {
      int image = cell / across / down;
      int top = cell / across % down * 2;
      int left = cell % across * 2;
      Block block = buffers.block;
      for (int line = 0; line < Math.min(2, height - top); line++) {
        block.hold(
            buffers.pixels.array(),
            buffers.pixels.origin() + place + line * PIXEL_LINE,
            PIXEL_PITCH);
        block.place(
            (image * height + top + line) * width + left,
            Math.min(2 * count, width - left),
            vector * kernels.lanes(),
            vectors * kernels.lanes(),
            outputs);
        epilogue.write(block, scratch);
      }
    }
  }
}
