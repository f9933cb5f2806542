package dev.octet.internal.kernel.f32;

import dev.octet.internal.kernel.chain.Epilogue;
import dev.octet.internal.kernel.conv.PackedFilters;
import dev.octet.internal.kernel.conv.PanelGemm;
import dev.octet.internal.kernel.conv.Partition;
import dev.octet.internal.kernel.micro.Copies;
import dev.octet.internal.kernel.micro.FloatTiles;
import dev.octet.internal.kernel.micro.MicroKernels;
import dev.octet.internal.parallel.Workers;

/**
 * A convolution in floats with one group, whose result has its channels last. Each output is summed
 * over channels and then taps, in ONNX Runtime's blocks.
 */
public final class DenseConvolution {
  /** A block of pixels: its rows stay in the second cache, and a 14 by 14 image fits. */
  private static final int MOST_ROWS = 204;

  private static final int MOST_BLOCK_ELEMENTS = 1 << 19;

  private DenseConvolution() {}

  /** Returns whether ONNX Runtime sums such a convolution in blocks, as this class does. */
  public static boolean suits(Taps taps, int channels, int filters) {
    boolean readsRowsInPlace = channels == 1 && taps.count() > 1 && taps.readsRowsInPlace();
    return filters > 1 && channels > 0 && taps.outputSize() > 1 && !readsRowsInPlace;
  }

  /**
   * Multiplies each pixel of channels-last images by filters of one tap.
   *
   * @param positions the pixels in one image
   */
  public static void pointwise(
      MicroKernels kernels,
      float[] images,
      int pixels,
      int positions,
      PackedFilters filters,
      Epilogue epilogue,
      Workers workers) {
    int depth = filters.depth();
    int lanes = kernels.lanes();
    int chain = SumOrder.blocks(positions, depth).block();
    partition(kernels, pixels, MOST_ROWS, filters, workers.threads())
        .forEach(
            depth,
            workers,
            (row, rows, from, to, scratch) -> {
              PanelGemm gemm = PanelGemm.of(scratch);
              float[] left =
                  gemm.reserveRows(kernels, row, rows, depth, (long) rows * depth * (to - from));
              for (int k = 0; k < depth; k += FloatTiles.MOST_DEPTH) {
                int count = Partition.ceilDiv(Math.min(FloatTiles.MOST_DEPTH, depth - k), lanes);
                Copies.lines(
                    kernels,
                    images,
                    null,
                    row * depth + k,
                    depth,
                    rows,
                    count,
                    left,
                    gemm.leftAt(k),
                    FloatTiles.LEFT_PITCH);
              }
              gemm.multiply(
                  kernels, filters, 0, depth, chain, from / lanes, to / lanes, epilogue, scratch);
            });
  }

  /** Convolves channels-first images, with any window. */
  public static void planar(
      MicroKernels kernels,
      float[] images,
      int batch,
      Taps taps,
      PackedFilters filters,
      Epilogue epilogue,
      Workers workers) {
    int depth = filters.depth();
    int lanes = kernels.lanes();
    int positions = taps.outputSize();
    int chain = SumOrder.blocks(positions, depth).block();
    Planes planes = new Planes(images, taps, depth);
    Partition partition =
        partition(kernels, positions, planes.blockRows(MOST_ROWS), filters, workers.threads())
            .inMultiplesOf(taps.outputWidth());
    for (int image = 0; image < batch; image++) {
      int current = image;
      partition.forEach(
          depth,
          workers,
          (position, rows, from, to, scratch) -> {
            PanelGemm gemm = PanelGemm.of(scratch);
            for (int done = 0; done < rows; ) {
              done += planes.select(gemm, current, position + done, rows - done, scratch);
              gemm.multiply(
                  kernels, filters, 0, depth, chain, from / lanes, to / lanes, epilogue, scratch);
            }
          });
    }
  }

  private static Partition partition(
      MicroKernels kernels, int rows, int mostRows, PackedFilters filters, int threads) {
    int lanes = kernels.lanes();
    int most = Math.min(mostRows, MOST_BLOCK_ELEMENTS / filters.depth());
    return Partition.of(rows, Partition.roundUp(filters.width(), lanes), most, 4 * lanes, threads);
  }
}
