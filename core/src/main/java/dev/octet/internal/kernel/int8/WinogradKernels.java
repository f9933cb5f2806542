package dev.octet.internal.kernel.int8;

import static dev.octet.internal.kernel.int8.Int8GemmKernels.GROUP;

import dev.octet.internal.kernel.micro.FloatTiles;
import dev.octet.internal.kernel.micro.GemmKernel;

/**
 * The transforms of Winograd's F(2x2, 3x3), on whole numbers in floats.
 *
 * <p>A <em>cell</em> is two by two output pixels. Its four by four input pixels become 16
 * <em>terms</em>, numbered line by line, and each term has a product of its own.
 */
public interface WinogradKernels {
  /** The terms along each side of a cell's input. */
  int SIDE = 4;

  /** The most cells in a block: whole tiles of either height. */
  int CELLS = 48;

  /**
   * The distance between lines of widened pixels. Spare cache lines spread these over the cache.
   */
  int LINE_PITCH = (2 * CELLS + 3) * GROUP;

  /**
   * The terms' rows lie side by side, this far apart, in two sheets of the float kernels' left
   * rows.
   */
  int TERM_STEP = Int8GemmKernels.DENSE_DEPTH;

  int TERM_SHEET = (CELLS + GemmKernel.MOST_ROWS) * FloatTiles.LEFT_PITCH;

  /** Likewise their sums, with a sheet for each line of terms. */
  int SUM_STEP = FloatTiles.MOST_COLUMNS / SIDE;

  int SUM_SHEET = (CELLS + GemmKernel.MOST_ROWS) * FloatTiles.SUM_PITCH;

  /** The distance between the sums of output pixels, which hold one panel's columns. */
  int PIXEL_PITCH = SUM_STEP;

  /** Turns four lines of a group of widened channels into the terms of adjacent cells. */
  void spread(float[] lines, int start, int cells, float[] terms, int offset);

  /** Writes a panel of floats from ints that each hold one weight of either of its vectors. */
  void widenWeights(int[] pairs, int start, int depth, float[] panel, int offset, int step);

  /**
   * Combines the sums of the terms into one line of each cell's pixels, for one vector of columns.
   *
   * @param line 0 or 1
   */
  void combine(float[] termSums, int start, int line, int cells, float[] sums, int offset);
}
