package dev.octet.internal.kernel.int8;

import static dev.octet.internal.kernel.int8.PackedWeights.ceilDiv;
import static dev.octet.internal.kernel.int8.TileKernels.DENSE_DEPTH;
import static dev.octet.internal.kernel.int8.TileKernels.GROUP;
import static dev.octet.internal.kernel.int8.TileKernels.SPARSE_DEPTH;

import dev.octet.internal.math.ByteScale;

/**
 * Picks the quickest method for a block from a sample of its values. All methods give the same
 * sums. Costs are measured cycles for one row, one channel and one strip.
 */
final class ProductChoice {
  private static final int LEAST_SAMPLES = 32;
  private static final int MOST_SAMPLES = 512;

  /** The multiply-adds beside which one sample costs about half a percent. */
  private static final int WORK_PER_SAMPLE = 16_384;

  /** Two irrational fractions of 2^32, whose multiples cover rows and channels evenly. */
  private static final int ROW_STEP = 0xC13FA9A9;

  private static final int CHANNEL_STEP = 0x91E10DA6;

  private static final float FLOAT_COST = 2.25f;
  private static final float NARROW_COST = 1.45f;

  /** Adding a tile into the sums, and for a narrow one its proof, in channels' worth of work. */
  private static final float FLOAT_FLUSH = 6;

  private static final float NARROW_FLUSH = 12;

  private static final float FOUR_STRIP_COST = 2;
  private static final float FOUR_STRIP_FLUSH = 18;
  private static final float TWO_STRIP_COST = 2.8f;
  private static final float TWO_STRIP_FLUSH = 27;

  /** Widening one activation; pairs come with their norms. */
  private static final float FLOAT_WIDENING = 0.3f;

  private static final float PAIR_WIDENING = 1;

  /** Blocks are powers of two and norms vary, so they reach this share of the typical bound. */
  private static final float REACH = 0.65f;

  /** What it costs that proofs often fail even for one group. */
  private static final float FAILURE_PENALTY = 1.5f;

  private ProductChoice() {}

  static BlockProduct start(
      TileKernels tiles, Rows rows, PackedWeights weights, int columns, Workspace space) {
    long work = (long) space.rows * columns * weights.taps * weights.channels;
    int samples = (int) Math.max(LEAST_SAMPLES, Math.min(work / WORK_PER_SAMPLE, MOST_SAMPLES));
    byte[] data = rows.data();
    ByteScale scale = rows.scale();
    int middle = rows.taps()[rows.taps().length / 2];
    int nonzero = 0;
    int squares = 0;
    for (int i = 0; i < samples && weights.channels > 0; i++) {
      int start = space.starts[pick(i * ROW_STEP, space.rows)] + middle;
      int value = scale.steps(data[start + pick(i * CHANNEL_STEP, weights.channels)]);
      nonzero += (value | -value) >>> (Integer.SIZE - 1);
      squares += value * value;
    }
    float size = (float) Math.sqrt((float) squares / samples);
    float provable = Short.MAX_VALUE / Math.max(1, size * weights.typicalSize(rows.isOneSided()));
    float depth = Math.min(weights.channels, REACH * provable);

    int strips = ceilDiv(columns, weights.stripWidth());
    float paddedRows = PackedWeights.roundUp(space.rows, TileKernels.ROWS) / (float) space.rows;
    float floats = paddedRows * floatCost(weights, columns) + FLOAT_WIDENING;
    // A dense tile fails its proof whenever one of four rows does.
    float narrowPenalty = REACH * provable < 1.5f * GROUP ? FAILURE_PENALTY : 1;
    float narrowStrip = NARROW_COST * (1 + NARROW_FLUSH / Math.min(depth, DENSE_DEPTH));
    float narrow = narrowPenalty * paddedRows * strips * narrowStrip + PAIR_WIDENING;
    float sparsePenalty = REACH * provable < GROUP ? FAILURE_PENALTY : 1;
    float density = (float) nonzero / samples;
    float sparse =
        sparsePenalty * sparseCost(weights, strips, density, depth) + PAIR_WIDENING / weights.taps;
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
    return strips * FLOAT_COST * (1 + FLOAT_FLUSH / Math.min(weights.channels, DENSE_DEPTH));
  }

  private static float sparseCost(PackedWeights weights, int strips, float density, float depth) {
    float flushes = 1 / Math.min(depth, SPARSE_DEPTH);
    float byFour = 4 * (FOUR_STRIP_COST * density + FOUR_STRIP_FLUSH * flushes);
    float byTwo = 2 * (TWO_STRIP_COST * density + TWO_STRIP_FLUSH * flushes);
    int fours = SparseProduct.panelStrips(weights) == 4 ? (strips + 1) / 4 : 0;
    return fours * byFour + ceilDiv(Math.max(0, strips - 4 * fours), 2) * byTwo;
  }
}
