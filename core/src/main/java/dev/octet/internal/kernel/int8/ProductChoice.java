package dev.octet.internal.kernel.int8;

import static dev.octet.internal.kernel.int8.PackedWeights.ceilDiv;
import static dev.octet.internal.kernel.int8.TileKernels.DENSE_DEPTH;
import static dev.octet.internal.kernel.int8.TileKernels.GROUP;
import static dev.octet.internal.kernel.int8.TileKernels.SPARSE_DEPTH;

/**
 * Picks the quickest method for a block from a sample of its values. All methods give the same
 * sums. Costs are measured cycles for one row, one channel and one strip.
 */
final class ProductChoice {
  private static final int SAMPLES = 256;

  /** Two irrational fractions of 2^32, whose multiples cover rows and channels evenly. */
  private static final int ROW_STEP = 0xC13FA9A9;

  private static final int CHANNEL_STEP = 0x91E10DA6;

  private static final float FLOAT_COST = 2.25f;
  private static final float NARROW_COST = 1.4f;

  /** Adding a dense tile into the sums costs as much as this many channels. */
  private static final float DENSE_FLUSH = 6;

  private static final float FOUR_STRIP_COST = 1.7f;
  private static final float FOUR_STRIP_FLUSH = 12;
  private static final float TWO_STRIP_COST = 2.2f;
  private static final float TWO_STRIP_FLUSH = 17;

  /** Blocks are powers of two and norms vary, so they reach this share of the typical bound. */
  private static final float REACH = 0.65f;

  private ProductChoice() {}

  static BlockProduct start(
      TileKernels tiles, Rows rows, PackedWeights weights, int columns, Workspace space) {
    int nonzero = 0;
    int squares = 0;
    int middle = rows.taps()[rows.taps().length / 2];
    for (int i = 0; i < SAMPLES && weights.channels > 0; i++) {
      int start = space.starts[pick(i * ROW_STEP, space.rows)] + middle;
      int value = rows.scale().steps(rows.data()[start + pick(i * CHANNEL_STEP, weights.channels)]);
      nonzero += value == 0 ? 0 : 1;
      squares += value * value;
    }
    float size = (float) Math.sqrt((float) squares / SAMPLES);
    float provable = Short.MAX_VALUE / Math.max(1, size * weights.typicalSize(rows.isOneSided()));
    float depth = Math.min(weights.channels, REACH * provable);

    int strips = ceilDiv(columns, weights.stripWidth());
    float paddedRows = PackedWeights.roundUp(space.rows, TileKernels.ROWS) / (float) space.rows;
    float floats = paddedRows * floatCost(weights, columns);
    float narrow =
        REACH * provable < Math.min(GROUP, weights.channels)
            ? Float.POSITIVE_INFINITY
            : paddedRows * strips * NARROW_COST * (1 + DENSE_FLUSH / Math.min(depth, DENSE_DEPTH));
    float sparse = sparseCost(weights, strips, (float) nonzero / SAMPLES, depth);
    if (sparse < Math.min(floats, narrow) && SparseProduct.suits(rows, weights, space)) {
      return space.sparse.start(tiles, rows, weights);
    }
    int level = narrow < floats ? DenseProduct.levelFor(provable) : DenseProduct.FLOATS_ONLY;
    return space.dense.start(tiles, rows, weights, columns, level);
  }

  private static int pick(int fraction, int count) {
    return (int) (Integer.toUnsignedLong(fraction) * count >>> Integer.SIZE);
  }

  private static float floatCost(PackedWeights weights, int columns) {
    float strips = ceilDiv(columns, weights.stripWidth() / 2) / 2f;
    return strips * FLOAT_COST * (1 + DENSE_FLUSH / Math.min(weights.channels, DENSE_DEPTH));
  }

  private static float sparseCost(PackedWeights weights, int strips, float density, float depth) {
    float flushes = 1 / Math.min(depth, SPARSE_DEPTH);
    float byFour = 4 * (FOUR_STRIP_COST * density + FOUR_STRIP_FLUSH * flushes);
    float byTwo = 2 * (TWO_STRIP_COST * density + TWO_STRIP_FLUSH * flushes);
    int fours = SparseProduct.panelStrips(weights) == 4 ? (strips + 1) / 4 : 0;
    return fours * byFour + ceilDiv(Math.max(0, strips - 4 * fours), 2) * byTwo;
  }
}
