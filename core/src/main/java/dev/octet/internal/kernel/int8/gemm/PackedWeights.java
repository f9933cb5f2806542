package dev.octet.internal.kernel.int8.gemm;

import static dev.octet.internal.kernel.conv.Partition.ceilDiv;
import static dev.octet.internal.kernel.conv.Partition.roundUp;
import static dev.octet.internal.kernel.int8.Int8GemmKernels.DENSE_DEPTH;
import static dev.octet.internal.kernel.int8.Int8GemmKernels.GROUP;

import dev.octet.internal.kernel.int8.Int8Kernels;
import dev.octet.internal.kernel.int8.Strip;
import dev.octet.internal.kernel.int8.WeightMatrix;
import dev.octet.internal.kernel.int8.WeightUnit;
import dev.octet.internal.kernel.micro.Corrections;
import dev.octet.internal.kernel.micro.GemmMethod;
import dev.octet.internal.kernel.micro.ReadAhead;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The right operand of a product: still one byte a weight, but in strips, with the norms for the
 * overflow bound. Its depth is {@code taps} runs of {@code channels}, each padded to whole groups
 * with zeros.
 */
public final class PackedWeights {
  /** The slots for the blocks of one dense depth: a binary tree over its groups, from index 1. */
  static final int BLOCKS = 2 * DENSE_DEPTH / GROUP;

  /** The block of that tree which covers the whole depth. */
  static final int ROOT = 1;

  final int taps;
  public final int channels;

  /** The true columns, and those that are packed: for vector kernels, whole vectors. */
  public final int width;

  final int columns;
  public final int lanes;
  final Strip[] strips;
  final WeightUnit[] units;
  final ReadAhead readAhead = new ReadAhead();
  final Corrections corrections = new Corrections(GemmMethod.values().length);

  /** Whether some weight is more than 128 from its zero point, so one product may pass 16 bits. */
  final boolean isWide;

  /** The greatest total of a column's positive weights, or of its negative ones. */
  private final long greatestSide;

  private final float typicalSize;
  private final float typicalOneSidedSize;

  /** Worked out when first needed. Threads may race to, since all get the same. */
  private volatile @Nullable Int16Limits int16Limits;

  private PackedWeights(WeightMatrix matrix, int taps, int channels, Int8Kernels kernels) {
    this.taps = taps;
    this.channels = channels;
    this.width = matrix.columns();
    this.lanes = lanes(kernels);
    int overlap = kernels.gemm() == null ? 1 : lanes;
    this.columns = roundUp(width, overlap);
    this.strips = new Strip[ceilDiv(columns, stripWidth())];
    StripPacker packer = new StripPacker(matrix, taps, channels, lanes, kernels.gemm() != null);
    Arrays.setAll(strips, strip -> packer.pack(strip * 4 * lanes));
    this.units = new WeightUnit[ceilDiv(columns, unitWidth())];
    Arrays.setAll(units, unit -> WeightUnit.of(strips, 3 * unit, lanes));
    this.greatestSide = packer.greatestSide();
    this.isWide = packer.sawWideWeight();
    this.typicalSize = packer.typicalSize(false);
    this.typicalOneSidedSize = packer.typicalSize(true);
  }

  /** Packs a matrix whose depth is {@code taps * channels}, for one set of kernels. */
  public static PackedWeights pack(
      Int8Kernels kernels, WeightMatrix matrix, int taps, int channels) {
    return new PackedWeights(matrix, taps, channels, kernels);
  }

  public int width() {
    return width;
  }

  /** Returns a bound on the size of every partial sum, with any activations. */
  long greatestSum() {
    // Positive weights may meet activations above the zero point while negative ones meet those
    // below.
    return greatestSide * 0xFF;
  }

  Int16Limits int16Limits() {
    Int16Limits known = int16Limits;
    if (known == null) {
      known = new Int16Limits(this);
      int16Limits = known;
    }
    return known;
  }

  public static int lanes(Int8Kernels kernels) {
    return kernels.gemm() == null ? PortableInt8Gemm.LANES : kernels.micro().lanes();
  }

  int stripWidth() {
    return 4 * lanes;
  }

  int unitWidth() {
    return 3 * lanes;
  }

  /** Returns the columns after which strips and units begin together. */
  int commonWidth() {
    return 12 * lanes;
  }

  /** Returns the least limit of one block among the strips that some units draw on. */
  int leastLimit(int firstUnit, int count, int index, boolean oneSided) {
    int last = Math.min(strips.length - 1, (3 * (firstUnit + count) - 1) / 4);
    int least = Integer.MAX_VALUE;
    for (int strip = 3 * firstUnit / 4; strip <= last; strip++) {
      least = Math.min(least, strips[strip].limits(oneSided)[index]);
    }
    return least;
  }

  /** Returns the row of a strip that holds a channel of a tap. */
  int row(int tap, int channel) {
    return tap * roundUp(channels, GROUP) + channel;
  }

  /**
   * Returns the channels in each of some rows' taps. Weights of one tap may meet rows of several.
   */
  int channels(Rows rows) {
    return taps * channels / rows.taps().length;
  }

  /** Returns the distance between the rows of a strip that meet those taps. */
  int pitch(Rows rows) {
    return taps == 1 ? channels(rows) : row(1, 0);
  }

  /** Returns where the tree of limits that covers a channel of a tap starts. */
  int tree(int tap, int channel) {
    return (tap * ceilDiv(channels, DENSE_DEPTH) + channel / DENSE_DEPTH) * BLOCKS;
  }

  /** Returns the index in a tree of the block of {@code 2^level} groups that starts at a group. */
  static int block(int group, int level) {
    return (BLOCKS / 2 + group) >> level;
  }

  /** Returns the root mean square of a strip's largest column, on average. */
  float typicalSize(boolean oneSided) {
    return oneSided ? typicalOneSidedSize : typicalSize;
  }
}
