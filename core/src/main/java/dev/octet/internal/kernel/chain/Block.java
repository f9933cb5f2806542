package dev.octet.internal.kernel.chain;

/**
 * A block of accumulators and its place in a GEMM's result. One thread reuses it.
 *
 * <p>Columns are counted as the weights are packed, in whole vectors. Where the last vector would
 * be partly empty it overlaps the one before instead, so that no kernel needs a mask.
 */
public class Block {
  /** An array of ints, or of floats. */
  public Object array = new int[0];

  public int offset;
  public int step;
  public int firstRow;
  public int rows;
  public int firstColumn;
  public int columns;

  /** The true columns of the whole matrix. */
  public int width;

  /** Where the matrix begins among the result's columns, as a convolution's later groups do. */
  public int shift;

  /**
   * A patch of an image has several lines, each of {@link #rows}, which follow each other in the
   * array. In the result they begin this many rows apart. Only a {@link Chain} takes more than one.
   */
  public int lines = 1;

  public int lineRows;

  public final void hold(Object values, int at, int rowStep) {
    // G1 follows each store of a reference with a fence, which waits for all of a kernel's stores.
    if (array != values) {
      array = values;
    }
    offset = at;
    step = rowStep;
  }

  public final void place(int row, int rowCount, int column, int columnCount, int matrixWidth) {
    firstRow = row;
    rows = rowCount;
    firstColumn = column;
    columns = columnCount;
    width = matrixWidth;
    shift = 0;
  }

  /** Returns how many true columns the vector at one of the block's columns holds. */
  public final int count(int at, int lanes) {
    return Math.min(Math.min(lanes, columns - at), width);
  }

  /**
   * Returns whether that vector and the next are both whole, and follow each other in the result.
   */
  final boolean isPair(int at, int lanes) {
    return at + 2 * lanes <= Math.min(columns, width - firstColumn);
  }

  /** Returns the result's column at which that vector begins. */
  public final int column(int at, int lanes) {
    return shift + Math.min(firstColumn + at, width - count(at, lanes));
  }

  /** Returns the true column behind a packed one, or -1 for padding. */
  public static int trueColumn(int packed, int width, int lanes) {
    int first = packed - packed % lanes;
    if (first >= width || packed % lanes >= width) {
      return -1;
    }
    return Math.max(0, Math.min(first, width - lanes)) + packed % lanes;
  }
}
