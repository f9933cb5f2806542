package dev.octet.internal.kernel.int8;

import static dev.octet.internal.kernel.int8.TileKernels.SPARSE_DEPTH;
import static dev.octet.internal.kernel.int8.TileKernels.SPARSE_WIDTH;

import dev.octet.internal.kernel.Scratch;

/** One thread's buffers for integer products, and the block of rows that it is working on. */
final class Workspace {
  static final int PANEL_SIZE = SPARSE_DEPTH * SPARSE_WIDTH;

  /** The multiply-adds after which a collector may have moved the buffers: a few milliseconds. */
  private static final long REALIGN_AFTER = 200_000_000;

  private static final int PROBE_ROWS = 16;
  private static final Strip PROBE =
      new Strip(new byte[PANEL_SIZE], new short[SPARSE_WIDTH], new int[0], new int[0]);

  final Sums sums = new Sums();
  final WideRows wide = new WideRows();
  final short[] panel = new short[PANEL_SIZE + Alignment.SLACK_BYTES / Short.BYTES];
  final float[] floatPanel = new float[PANEL_SIZE + Alignment.SLACK_BYTES / Float.BYTES];
  int panelOffset;
  int floatOffset;

  /** Where each row of the block starts in its source. */
  final int[] starts = new int[Sums.ROWS];

  int firstRow;
  int rows;

  final DenseProduct dense = new DenseProduct(this);
  final DirectProduct direct = new DirectProduct(this);
  final SparseProduct sparse = new SparseProduct(this);
  final PortableProduct portable = new PortableProduct(this);

  private long workSinceAligned;

  static Workspace of(Scratch scratch) {
    return scratch.object(Workspace.class, Workspace::new);
  }

  void select(Rows source, int first, int count) {
    firstRow = first;
    rows = count;
    source.locate(first, count, starts);
  }

  /** Counts work that is about to be done, and now and then aligns the hottest buffers afresh. */
  void align(TileKernels tiles, long work) {
    workSinceAligned += work;
    if (workSinceAligned < REALIGN_AFTER) {
      return;
    }
    workSinceAligned = 0;
    int vectorBytes = tiles.lanes() * Integer.BYTES;
    int panelBytes =
        Alignment.quickest(
            vectorBytes,
            at -> tiles.widenStrip(PROBE, 0, SPARSE_DEPTH, panel, at / Short.BYTES, SPARSE_WIDTH));
    int sumBytes =
        Alignment.quickest(
            vectorBytes,
            at -> tiles.clear(sums.values, at / Integer.BYTES, PROBE_ROWS, Sums.COLUMNS));
    int floatBytes =
        Alignment.quickest(
            vectorBytes,
            at -> tiles.widenStrip(PROBE, 0, SPARSE_DEPTH, floatPanel, at / Float.BYTES));
    panelOffset = panelBytes / Short.BYTES;
    floatOffset = floatBytes / Float.BYTES;
    sums.offset = sumBytes / Integer.BYTES;
  }
}
