package dev.octet.internal.kernel.int8.gemm;

import static dev.octet.internal.kernel.int8.Int8GemmKernels.DENSE_DEPTH;
import static dev.octet.internal.kernel.micro.FloatTiles.LEFT_PITCH;
import static dev.octet.internal.kernel.micro.FloatTiles.MOST_DEPTH;

import dev.octet.internal.kernel.chain.Epilogue;
import dev.octet.internal.kernel.chain.IntegerEpilogues;
import dev.octet.internal.kernel.conv.PanelGemm;
import dev.octet.internal.kernel.conv.Panels;
import dev.octet.internal.kernel.conv.Partition;
import dev.octet.internal.kernel.int8.Accumulators;
import dev.octet.internal.kernel.int8.Int8GemmKernels;
import dev.octet.internal.kernel.micro.Copies;
import dev.octet.internal.kernel.micro.Formula;
import dev.octet.internal.kernel.micro.MicroKernels;

/**
 * Multiplies whole numbers in floats, which needs no overflow bound. Where the weights are small
 * enough for floats to hold whole sums, those reach the epilogue without ever being ints.
 *
 * @param channels those of one tap
 * @param pitch the depth from one tap to the next
 * @param greatestSum a bound on the size of every partial sum
 */
record FloatGemm(
    Workspace space, Rows rows, Panels panels, int channels, int pitch, long greatestSum) {
  /** Floats hold the sum of this many products of any operands. */
  private static final int SAFE_DEPTH = 256;

  static FloatGemm of(Workspace space, Int8GemmKernels kernels, Rows rows, PackedWeights weights) {
    return new FloatGemm(
        space,
        rows,
        new StripPanels(kernels, weights),
        weights.channels(rows),
        weights.pitch(rows),
        weights.greatestSum());
  }

  private record StripPanels(Int8GemmKernels kernels, PackedWeights weights) implements Panels {
    @Override
    public int width() {
      return weights.width;
    }

    @Override
    public void fill(int vector, int firstRow, int count, float[] out, int at, int step) {
      kernels.floatPanel(weights.strips[vector / 4], vector % 4, firstRow, count, out, at, step);
    }
  }

  void multiply(int fromColumn, int toColumn, Epilogue epilogue) {
    MicroKernels micro = space.kernels;
    int lanes = space.kernels.lanes();
    int depth = (rows.taps().length - 1) * pitch + channels;
    PanelGemm gemm = PanelGemm.of(space.scratch);
    widen(gemm, gemm.reserveRows(micro, space.firstRow, space.rows, depth, space.work));
    if (greatestSum <= Formula.MOST_WHOLE) {
      Epilogue onFloats = IntegerEpilogues.onFloats(micro, epilogue);
      gemm.multiply(
          micro,
          panels,
          0,
          depth,
          DENSE_DEPTH,
          fromColumn / lanes,
          toColumn / lanes,
          onFloats,
          space.scratch);
      return;
    }
    Accumulators sums = space.sums;
    sums.reserve(micro, space.rows, space.work);
    for (int column = fromColumn; column < toColumn; column += Accumulators.STRIP_COLUMNS) {
      int end = Math.min(toColumn, column + Accumulators.STRIP_COLUMNS);
      sums.place(space.firstRow, space.rows, column, end - column, panels.width());
      for (int k = 0; k < depth; k += SAFE_DEPTH) {
        gemm.multiply(
            micro,
            panels,
            k,
            Math.min(depth, k + SAFE_DEPTH),
            DENSE_DEPTH,
            column / lanes,
            end / lanes,
            intoAccumulators(k > 0),
            space.scratch);
      }
      epilogue.write(sums, space.scratch);
    }
  }

  private Epilogue intoAccumulators(boolean adds) {
    Accumulators sums = space.sums;
    return (block, scratch) -> {
      int at =
          sums.offset
              + (block.firstRow - sums.firstRow) * Accumulators.STRIDE
              + block.firstColumn
              - sums.firstColumn;
      IntegerEpilogues.toInts(space.kernels, block, sums.values, at, Accumulators.STRIDE, adds);
    };
  }

  /**
   * Takes runs of evenly spaced rows together. Whatever pads a tap meets weights of zero, and the
   * next tap overwrites what one spills.
   */
  private void widen(PanelGemm gemm, float[] left) {
    int[] starts = space.starts;
    int lanes = space.kernels.lanes();
    for (int row = 0, end; row < space.rows; row = end) {
      int step = row + 1 < space.rows ? starts[row + 1] - starts[row] : 0;
      end = row + 1;
      while (end < space.rows && starts[end] - starts[end - 1] == step) {
        end++;
      }
      for (int tap = 0; tap < rows.taps().length; tap++) {
        for (int channel = 0, count; channel < pitch; channel += count) {
          int k = tap * pitch + channel;
          count = Math.min(pitch - channel, MOST_DEPTH - k % MOST_DEPTH);
          Copies.lines(
              space.kernels,
              rows.data(),
              rows.scale(),
              starts[row] + rows.taps()[tap] + channel,
              step,
              end - row,
              Partition.ceilDiv(count, lanes),
              left,
              gemm.leftAt(k) + row * LEFT_PITCH,
              LEFT_PITCH);
        }
      }
    }
  }
}
