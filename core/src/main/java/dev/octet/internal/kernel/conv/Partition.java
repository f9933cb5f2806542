package dev.octet.internal.kernel.conv;

import dev.octet.internal.parallel.Scratch;
import dev.octet.internal.parallel.Workers;

/**
 * How a GEMM is cut into tasks: blocks of rows, and ranges of columns where there are too few rows
 * for the threads. No cut crosses a sum.
 */
public record Partition(int rows, int columns, int blockRows, int rangeColumns) {
  /** Fewer rows than this to a thread do not repay making the panels once more. */
  private static final int LEAST_SHARED_ROWS = 32;

  /** Every kernel's rows divide this, or nearly so. */
  private static final int ROW_UNIT = 12;

  /** The work on one block of rows and one range of columns. */
  @FunctionalInterface
  public interface Task {
    void run(int firstRow, int rows, int fromColumn, int toColumn, Scratch scratch);
  }

  /** Takes the most rows that a block may have, and the columns that a range is a multiple of. */
  public static Partition of(int rows, int columns, int mostRows, int columnUnit, int threads) {
    int most = Math.max(ROW_UNIT, mostRows / ROW_UNIT * ROW_UNIT);
    int blocks = ceilDiv(rows, most);
    boolean byColumns =
        blocks < threads && (columns >= 2 * rows || rows < threads * LEAST_SHARED_ROWS);
    int blockRows = roundUp(ceilDiv(rows, byColumns ? blocks : roundUp(blocks, threads)), ROW_UNIT);
    int share = byColumns ? ceilDiv(columns, threads) : columns;
    return new Partition(rows, columns, blockRows, roundUp(share, columnUnit));
  }

  /** Returns this partition with blocks of whole lines, if a block holds a line at all. */
  public Partition inMultiplesOf(int lineRows) {
    return blockRows < lineRows || blockRows >= rows
        ? this
        : new Partition(rows, columns, roundUp(blockRows - lineRows / 2, lineRows), rangeColumns);
  }

  public void forEach(int depth, Workers workers, Task task) {
    int ranges = ceilDiv(columns, rangeColumns);
    workers.forEach(
        ceilDiv(rows, blockRows) * ranges,
        (rows + 3L) * columns * depth,
        (tile, scratch) -> {
          int row = tile / ranges * blockRows;
          int column = tile % ranges * rangeColumns;
          task.run(
              row,
              Math.min(blockRows, rows - row),
              column,
              Math.min(columns, column + rangeColumns),
              scratch);
        });
  }

  public static int ceilDiv(int count, int unit) {
    return (int) (((long) count + unit - 1) / unit);
  }

  public static int roundUp(int count, int unit) {
    return ceilDiv(count, unit) * unit;
  }
}
