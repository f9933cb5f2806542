package dev.octet.internal.kernel.int8;

/**
 * The work on one sparse panel: stretches of rows' channels, each proved to sum within 16 bits.
 * Listing them first keeps the proof's unpredictable branches out of the kernel.
 */
public final class Stretches {
  /** The most stretches that one row is cut into: one for each channel. */
  static final int MOST_IN_A_ROW = TileKernels.SPARSE_DEPTH;

  private static final int CAPACITY = 512;

  /** Which channels each stretch multiplies. */
  public final long[] masks = new long[CAPACITY];

  /** Where its row starts among the widened pairs. */
  public final int[] rows = new int[CAPACITY];

  /** Where its row starts among the sums. */
  public final int[] sums = new int[CAPACITY];

  public int count;

  /** Appends a stretch unless it is empty, without a branch. */
  void add(long mask, int row, int sum) {
    masks[count] = mask;
    rows[count] = row;
    sums[count] = sum;
    count += (int) ((mask | -mask) >>> (Long.SIZE - 1));
  }

  boolean hasRoomForARow() {
    return count < CAPACITY - MOST_IN_A_ROW;
  }
}
