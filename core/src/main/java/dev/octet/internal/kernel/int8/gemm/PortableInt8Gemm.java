package dev.octet.internal.kernel.int8.gemm;

import dev.octet.internal.kernel.int8.Accumulators;
import dev.octet.internal.kernel.int8.Strip;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Multiplies in plain Java, adding multiples of whole rows of weights and skipping zeros.
 *
 * <p>The JIT vectorizes such a loop only if every array has the same index, so each row of weights
 * and of sums is an array of its own.
 */
@SuppressWarnings("NullAway.Init") // Each use begins with start.
final class PortableInt8Gemm implements BlockGemm {
  /** The lanes that weights are packed for. */
  static final int LANES = 8;

  /** The rows of a panel, which then fits the first cache. */
  private static final int DEPTH = 16;

  private static final int TERMS = 4;

  /** With its header, such an array is a whole number of vectors, so all rows are aligned alike. */
  private static final int ROW_LENGTH = Accumulators.COLUMNS + 12;

  private static final int WIDTH = 4 * LANES;
  private static final int[] POSITIONS =
      IntStream.range(0, WIDTH).map(column -> Strip.position(column, LANES)).toArray();

  private final int[] factors = new int[DEPTH + TERMS];
  private final int[] channels = new int[DEPTH + TERMS];
  private int[][] panel = {};
  private int[][] totals = {};
  private int length;
  private Workspace space;
  private Rows rows;
  private PackedWeights weights;

  BlockGemm start(Workspace space, Rows rows, PackedWeights weights) {
    this.space = space;
    this.rows = rows;
    this.weights = weights;
    return this;
  }

  @Override
  public int width() {
    return Accumulators.COLUMNS;
  }

  @Override
  public void sum() {
    if (panel.length == 0) {
      panel = new int[DEPTH][ROW_LENGTH];
      totals = new int[Accumulators.ROWS][ROW_LENGTH];
    }
    Accumulators sums = space.sums;
    // A short loop is mostly its unvectorized ends, so few columns run down the rows instead.
    boolean isTransposed = sums.rows >= 2 * sums.columns;
    int lines = isTransposed ? sums.columns : sums.rows;
    length = isTransposed ? sums.rows : sums.columns;
    for (int line = 0; line < lines; line++) {
      Arrays.fill(totals[line], 0, length, 0);
    }
    int count = weights.channels(rows);
    for (int tap = 0; tap < rows.taps().length; tap++) {
      for (int channel = 0; channel < count; channel += DEPTH) {
        int depth = Math.min(DEPTH, count - channel);
        int first = tap * weights.pitch(rows) + channel;
        if (isTransposed) {
          addByColumn(first, rows.taps()[tap] + channel, depth);
        } else {
          addByRow(first, rows.taps()[tap] + channel, depth);
        }
      }
    }
    for (int line = 0; line < lines; line++) {
      store(line, isTransposed);
    }
  }

  private void store(int line, boolean isColumn) {
    Accumulators sums = space.sums;
    int[] total = totals[line];
    if (!isColumn) {
      System.arraycopy(total, 0, sums.values, sums.offset + line * Accumulators.STRIDE, length);
      return;
    }
    for (int row = 0; row < length; row++) {
      sums.values[sums.offset + row * Accumulators.STRIDE + line] = total[row];
    }
  }

  private void addByRow(int first, int shift, int depth) {
    for (int column = 0; column < length; column += WIDTH) {
      readStrip(column, first, depth);
    }
    for (int row = 0; row < space.sums.rows; row++) {
      add(listRow(row, shift, depth), totals[row]);
    }
  }

  private void addByColumn(int first, int shift, int depth) {
    for (int k = 0; k < depth; k++) {
      readChannel(shift + k, panel[k]);
    }
    for (int column = 0; column < space.sums.columns; column++) {
      readColumn(column, first, depth);
      add(listFactors(depth), totals[column]);
    }
  }

  private void readChannel(int shift, int[] line) {
    byte[] data = rows.data();
    int[] starts = space.starts;
    int mask = rows.scale().mask();
    int zeroPoint = rows.scale().zeroPoint();
    for (int row = 0; row < length; row++) {
      line[row] = (data[starts[row] + shift] & mask) - zeroPoint;
    }
  }

  private void readColumn(int column, int first, int depth) {
    Strip strip = weights.strips[(space.sums.firstColumn + column) / WIDTH];
    int position = POSITIONS[column % WIDTH];
    int zeroPoint = zeroPoint(strip, column % WIDTH);
    byte[] values = strip.values();
    for (int k = 0; k < depth; k++) {
      factors[k] = values[(first + k) * WIDTH + position] - zeroPoint;
    }
  }

  /** Widens some rows of the strip at a column into the panel. */
  private void readStrip(int column, int first, int depth) {
    Strip strip = weights.strips[(space.sums.firstColumn + column) / WIDTH];
    byte[] values = strip.values();
    for (int lane = 0; lane < LANES; lane++) {
      // These four columns are neighbouring bytes.
      int zero0 = zeroPoint(strip, lane);
      int zero1 = zeroPoint(strip, LANES + lane);
      int zero2 = zeroPoint(strip, 2 * LANES + lane);
      int zero3 = zeroPoint(strip, 3 * LANES + lane);
      int to = column + lane;
      for (int k = 0, from = first * WIDTH + 4 * lane; k < depth; k++, from += WIDTH) {
        int[] row = panel[k];
        row[to] = values[from] - zero0;
        row[to + 3 * LANES] = values[from + 3] - zero3;
        row[to + LANES] = values[from + 2] - zero1;
        row[to + 2 * LANES] = values[from + 1] - zero2;
      }
    }
  }

  private static int zeroPoint(Strip strip, int column) {
    return strip.zeroPoints()[Strip.zeroPointIndex(POSITIONS[column], LANES)];
  }

  /** Lists a row's values that are not zero, with their channels, and returns how many they are. */
  private int listRow(int row, int shift, int depth) {
    byte[] data = rows.data();
    int start = space.starts[row] + shift;
    int mask = rows.scale().mask();
    int zeroPoint = rows.scale().zeroPoint();
    int count = 0;
    for (int k = 0; k < depth; k++) {
      count = list(count, k, (data[start + k] & mask) - zeroPoint);
    }
    return count;
  }

  private int listFactors(int depth) {
    int count = 0;
    for (int k = 0; k < depth; k++) {
      count = list(count, k, factors[k]);
    }
    return count;
  }

  private int list(int count, int channel, int value) {
    factors[count] = value;
    channels[count] = channel;
    return count + ((value | -value) >>> (Integer.SIZE - 1));
  }

  /** Adds the listed rows of the panel, each times its factor. */
  private void add(int count, int[] total) {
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
