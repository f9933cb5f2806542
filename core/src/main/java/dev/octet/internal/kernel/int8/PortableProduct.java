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
  private static final int DEPTH = 32;
  private static final int TERMS = 4;

  private final Workspace space;
  private final int[] factors = new int[DEPTH + TERMS];
  private final int[] channels = new int[DEPTH + TERMS];
  private int[][] panel = {};
  private int[][] totals = {};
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
    return Sums.COLUMNS;
  }

  @Override
  public void sum() {
    if (panel.length == 0) {
      panel = new int[DEPTH][Sums.COLUMNS];
      totals = new int[Sums.ROWS][Sums.COLUMNS];
    }
    Sums sums = space.sums;
    for (int row = 0; row < sums.rows; row++) {
      Arrays.fill(totals[row], 0, sums.columns, 0);
    }
    for (int tap = 0; tap < weights.taps; tap++) {
      for (int channel = 0; channel < weights.channels; channel += DEPTH) {
        int depth = Math.min(DEPTH, weights.channels - channel);
        widenPanel(weights.row(tap, channel), depth);
        for (int row = 0; row < sums.rows; row++) {
          addRow(space.starts[row] + rows.taps()[tap] + channel, depth, totals[row]);
        }
      }
    }
    for (int row = 0; row < sums.rows; row++) {
      System.arraycopy(totals[row], 0, sums.values, sums.offset + row * Sums.STRIDE, sums.columns);
    }
  }

  private void widenPanel(int first, int depth) {
    int width = weights.stripWidth();
    for (int column = 0; column < space.sums.columns; column++) {
      Strip strip = weights.strips[(space.sums.firstColumn + column) / width];
      int position = Strip.position(column % width, weights.lanes);
      int zeroPoint = strip.zeroPoints()[Strip.zeroPointIndex(position, weights.lanes)];
      byte[] values = strip.values();
      for (int k = 0; k < depth; k++) {
        panel[k][column] = values[(first + k) * width + position] - zeroPoint;
      }
    }
  }

  private void addRow(int start, int depth, int[] total) {
    byte[] data = rows.data();
    int mask = rows.scale().mask();
    int zeroPoint = rows.scale().zeroPoint();
    int count = 0;
    for (int k = 0; k < depth; k++) {
      int value = (data[start + k] & mask) - zeroPoint;
      factors[count] = value;
      channels[count] = k;
      count += (value | -value) >>> 31;
    }
    Arrays.fill(factors, count, count + TERMS, 0);
    for (int term = 0; term < count; term += TERMS) {
      addFour(term, total, space.sums.columns);
    }
  }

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
