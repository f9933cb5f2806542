package dev.octet.internal.kernel.int8;

import java.util.Arrays;

/**
 * Multiplies in plain Java, adding multiples of whole rows of weights and skipping zeros.
 *
 * <p>The JIT vectorizes such a loop only if every array has the same index, so each row of weights
 * and of sums is an array of its own.
 */
@SuppressWarnings("NullAway.Init") // Each use begins with start.
final class PortableProduct implements BlockProduct {
  /** The lanes that weights are packed for. */
  static final int LANES = 8;

  /** The rows of a panel, which then fits the first cache. */
  private static final int DEPTH = 24;

  private static final int TERMS = 4;

  private final Workspace space;
  private final int[] factors = new int[DEPTH + TERMS];
  private final int[] channels = new int[DEPTH + TERMS];
  private int[][] panel = {};
  private int[][] totals = {};
  private int length;
  private Rows rows;
  private PackedWeights weights;

  PortableProduct(Workspace space) {
    this.space = space;
  }

  BlockProduct start(Rows rows, PackedWeights weights) {
    this.rows = rows;
    this.weights = weights;
    return this;
  }

  @Override
  public int width() {
    return Sums.STRIP_COLUMNS;
  }

  @Override
  public void sum() {
    if (panel.length == 0) {
      panel = new int[DEPTH][Sums.COLUMNS];
      totals = new int[Sums.ROWS][Sums.COLUMNS];
    }
    Sums sums = space.sums;
    // A short loop is mostly its unvectorized ends, so few columns run down the rows instead.
    boolean isTransposed = sums.rows >= 2 * sums.columns;
    int lines = isTransposed ? sums.columns : sums.rows;
    length = isTransposed ? sums.rows : sums.columns;
    for (int line = 0; line < lines; line++) {
      Arrays.fill(totals[line], 0, length, 0);
    }
    for (int tap = 0; tap < weights.taps; tap++) {
      for (int channel = 0; channel < weights.channels; channel += DEPTH) {
        int depth = Math.min(DEPTH, weights.channels - channel);
        if (isTransposed) {
          addByColumn(weights.row(tap, channel), rows.taps()[tap] + channel, depth);
        } else {
          addByRow(weights.row(tap, channel), rows.taps()[tap] + channel, depth);
        }
      }
    }
    for (int line = 0; line < lines; line++) {
      store(line, isTransposed);
    }
  }

  private void store(int line, boolean isColumn) {
    Sums sums = space.sums;
    int[] total = totals[line];
    if (!isColumn) {
      System.arraycopy(total, 0, sums.values, sums.offset + line * Sums.STRIDE, length);
      return;
    }
    for (int row = 0; row < length; row++) {
      sums.values[sums.offset + row * Sums.STRIDE + line] = total[row];
    }
  }

  private void addByRow(int first, int shift, int depth) {
    for (int column = 0; column < length; column++) {
      readColumn(column, first, depth);
      spread(column, depth);
    }
    for (int row = 0; row < space.sums.rows; row++) {
      readRow(row, shift, depth);
      add(depth, totals[row]);
    }
  }

  private void addByColumn(int first, int shift, int depth) {
    for (int row = 0; row < length; row++) {
      readRow(row, shift, depth);
      spread(row, depth);
    }
    for (int column = 0; column < space.sums.columns; column++) {
      readColumn(column, first, depth);
      add(depth, totals[column]);
    }
  }

  private void readRow(int row, int shift, int depth) {
    byte[] data = rows.data();
    int start = space.starts[row] + shift;
    int mask = rows.scale().mask();
    int zeroPoint = rows.scale().zeroPoint();
    for (int k = 0; k < depth; k++) {
      factors[k] = (data[start + k] & mask) - zeroPoint;
    }
  }

  private void readColumn(int column, int first, int depth) {
    int width = 4 * LANES;
    Strip strip = weights.strips[(space.sums.firstColumn + column) / width];
    int position = Strip.position(column % width, LANES);
    int zeroPoint = strip.zeroPoints()[Strip.zeroPointIndex(position, LANES)];
    byte[] values = strip.values();
    for (int k = 0; k < depth; k++) {
      factors[k] = values[(first + k) * width + position] - zeroPoint;
    }
  }

  /** Makes the factors one place in each row of the panel. */
  private void spread(int place, int depth) {
    for (int k = 0; k < depth; k++) {
      panel[k][place] = factors[k];
    }
  }

  /** Adds each row of the panel times its factor, unless that is zero. */
  private void add(int depth, int[] total) {
    int count = 0;
    for (int k = 0; k < depth; k++) {
      int value = factors[k];
      factors[count] = value;
      channels[count] = k;
      count += (value | -value) >>> (Integer.SIZE - 1);
    }
    factors[count] = 0;
    factors[count + 1] = 0;
    factors[count + 2] = 0;
    for (int term = 0; term < count; term += TERMS) {
      addFour(term, total, length);
    }
  }

  /** JDK 17 does not vectorize a longer body. */
  private void addFour(int term, int[] total, int columns) {
    int a0 = factors[term];
    int a1 = factors[term + 1];
    int a2 = factors[term + 2];
    int a3 = factors[term + 3];
    int[] w0 = panel[channels[term]];
    int[] w1 = panel[channels[term + 1]];
    int[] w2 = panel[channels[term + 2]];
    int[] w3 = panel[channels[term + 3]];
    for (int i = 0; i < columns; i++) {
      total[i] += a0 * w0[i] + a1 * w1[i] + a2 * w2[i] + a3 * w3[i];
    }
  }
}
