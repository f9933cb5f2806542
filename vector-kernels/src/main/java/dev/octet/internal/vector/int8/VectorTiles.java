package dev.octet.internal.vector.int8;

import static dev.octet.internal.kernel.int8.Sums.STRIDE;
import static dev.octet.internal.kernel.int8.TileKernels.GROUP;
import static dev.octet.internal.kernel.int8.TileKernels.PIXELS;
import static dev.octet.internal.vector.int8.Species.INTS;
import static dev.octet.internal.vector.int8.Species.LANES;
import static dev.octet.internal.vector.int8.Species.SHORT_LANES;

import dev.octet.internal.kernel.int8.Rows;
import dev.octet.internal.kernel.int8.Stretches;
import dev.octet.internal.kernel.int8.Strip;
import dev.octet.internal.kernel.int8.TileKernels;
import dev.octet.internal.kernel.int8.WideRows;
import jdk.incubator.vector.IntVector;

/** The register tiles on the Vector API. */
final class VectorTiles implements TileKernels {
  @Override
  public int lanes() {
    return LANES;
  }

  @Override
  public void widenToPairs(Rows source, int[] starts, int shift, int channels, WideRows target) {
    Widening.toPairs(source, starts, shift, channels, target);
  }

  @Override
  public void widenToFloats(Rows source, int[] starts, int shift, int channels, WideRows target) {
    Widening.toFloats(source, starts, shift, channels, target);
  }

  @Override
  public void widenStrip(Strip strip, int first, int depth, short[] panel, int offset, int stride) {
    Widening.strip(strip, first, depth, panel, offset, stride);
  }

  @Override
  public void widenStrip(Strip strip, int first, int depth, float[] panel, int offset) {
    Widening.strip(strip, first, depth, panel, offset);
  }

  @Override
  public void clear(int[] sums, int offset, int rows, int columns) {
    IntVector zero = IntVector.zero(INTS);
    for (int start = offset; start < offset + rows * STRIDE; start += STRIDE) {
      for (int at = start; at < start + columns; at += SHORT_LANES) {
        zero.intoArray(sums, at);
        zero.intoArray(sums, at + LANES);
      }
    }
  }

  @Override
  public void multiplyNarrow(
      int[] pairs, int row, short[] panel, int panelOffset, int depth, int[] sums, int offset) {
    DenseTiles.multiplyNarrow(pairs, row, panel, panelOffset, depth, sums, offset);
  }

  @Override
  public void multiplyFloats(
      float[] floats,
      int row,
      int rows,
      float[] panel,
      int panelOffset,
      int depth,
      int[] sums,
      int offset,
      int kept) {
    for (int i = 0; i < rows; i += ROWS) {
      DenseTiles.multiplyFloats(
          floats,
          row + i * DENSE_DEPTH,
          panel,
          panelOffset,
          depth,
          sums,
          offset + i * STRIDE,
          kept);
    }
  }

  @Override
  public void multiplyDirectly(
      int[] pairs, int row, Strip strip, int first, int depth, int[] sums, int offset) {
    DirectTile.multiply(pairs, row, strip.values(), first, depth, sums, offset);
  }

  @Override
  public void multiplySparseByTwo(
      int[] pairs, Stretches stretches, short[] panel, int panelOffset, int[] sums) {
    for (int i = 0; i < stretches.count; i++) {
      SparseTiles.multiplyByTwo(
          pairs,
          stretches.rows[i],
          stretches.masks[i],
          panel,
          panelOffset,
          sums,
          stretches.sums[i]);
    }
  }

  @Override
  public void multiplySparseByFour(
      int[] pairs, Stretches stretches, short[] panel, int panelOffset, int[] sums) {
    for (int i = 0; i < stretches.count; i++) {
      SparseTiles.multiplyByFour(
          pairs,
          stretches.rows[i],
          stretches.masks[i],
          panel,
          panelOffset,
          sums,
          stretches.sums[i]);
    }
  }

  @Override
  public void widenPixels(Rows source, int start, int step, int pixels, float[] out, int offset) {
    Widening.pixels(source, start, step, pixels, out, offset);
  }

  @Override
  public void depthwise(
      float[] in, int start, int pixels, int[] taps, float[] weights, int[] sums, int offset) {
    for (int pixel = 0; pixel < pixels; pixel += PIXELS) {
      for (int lane = 0; lane < GROUP; lane += LANES) {
        int from = start + pixel * GROUP + lane;
        DepthwiseTiles.sum(in, from, taps, weights, lane, sums, offset + pixel * STRIDE + lane);
      }
    }
  }
}
