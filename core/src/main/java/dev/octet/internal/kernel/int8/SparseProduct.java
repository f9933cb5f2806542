package dev.octet.internal.kernel.int8;

import static dev.octet.internal.kernel.int8.PackedWeights.ceilDiv;
import static dev.octet.internal.kernel.int8.TileKernels.DENSE_DEPTH;
import static dev.octet.internal.kernel.int8.TileKernels.GROUP;
import static dev.octet.internal.kernel.int8.TileKernels.SPARSE_DEPTH;
import static dev.octet.internal.kernel.int8.TileKernels.SPARSE_WIDTH;

import java.util.Arrays;

/**
 * Multiplies one row at a time and skips its zeros, which after a Relu are most of it. Each pixel
 * is widened once, however many taps read it.
 */
@SuppressWarnings("NullAway.Init") // Each use begins with start.
final class SparseProduct implements BlockProduct {
  private static final int GROUPS = SPARSE_DEPTH / GROUP;
  private static final int TOP_LEVEL = Integer.numberOfTrailingZeros(GROUPS);

  private static final long GROUP_BITS = (1L << GROUP) - 1;
  private static final int SIGN = Long.SIZE - 1;

  /** Activations whose magnitudes add up to this keep any sum within 16 bits. */
  private static final int SAFE_TOTAL = Short.MAX_VALUE / -Byte.MIN_VALUE;

  /** The pixels under a block may outnumber its rows by this much; a stride of two needs five. */
  private static final int MOST_PIXELS_PER_ROW = 8;

  private final Workspace space;
  private final WideRows wide;
  private final Stretches stretches = new Stretches();
  private final int[] rowSlots = new int[Sums.ROWS];
  private final int[] pixelStarts = new int[Sums.ROWS * MOST_PIXELS_PER_ROW];

  /** The panel's tree of limits over one sparse depth, from index 1. */
  private final int[] limits = new int[2 * GROUPS];

  private TileKernels tiles;
  private Rows rows;
  private PackedWeights weights;
  private int pixels;
  private boolean isFirstPass;

  SparseProduct(Workspace space) {
    this.space = space;
    this.wide = space.wide;
  }

  static boolean suits(Rows rows, PackedWeights weights, Workspace space) {
    return !weights.isWide && pixelsUnder(rows, space) <= space.rows * MOST_PIXELS_PER_ROW;
  }

  static int panelStrips(PackedWeights weights) {
    return Math.min(4, SPARSE_WIDTH / weights.stripWidth());
  }

  private static int pixelsUnder(Rows rows, Workspace space) {
    int[] taps = rows.taps();
    if (taps.length == 1) {
      return space.rows;
    }
    int span = space.starts[space.rows - 1] + taps[taps.length - 1] - space.starts[0];
    return span / rows.pixelStep() + 1;
  }

  BlockProduct start(TileKernels tiles, Rows rows, PackedWeights weights) {
    this.tiles = tiles;
    this.rows = rows;
    this.weights = weights;
    isFirstPass = true;
    pixels = pixelsUnder(rows, space);
    int[] starts = space.starts;
    boolean hasOneTap = weights.taps == 1;
    for (int row = 0; row < space.rows; row++) {
      rowSlots[row] = hasOneTap ? row : (starts[row] - starts[0]) / rows.pixelStep();
    }
    for (int pixel = 0; pixel < pixels; pixel++) {
      pixelStarts[pixel] = hasOneTap ? starts[pixel] : starts[0] + pixel * rows.pixelStep();
    }
    wide.reservePairs(pixels * ceilDiv(weights.channels, SPARSE_DEPTH), SPARSE_DEPTH);
    return this;
  }

  @Override
  public int width() {
    return panelStrips(weights) * weights.stripWidth();
  }

  @Override
  public void sum() {
    Sums sums = space.sums;
    tiles.clear(sums.values, sums.offset, sums.rows, sums.columns);
    for (int channel = 0; channel < weights.channels; channel += SPARSE_DEPTH) {
      int depth = Math.min(SPARSE_DEPTH, weights.channels - channel);
      int firstSlot = channel / SPARSE_DEPTH * pixels;
      if (isFirstPass) {
        tiles.widenToPairs(rows, pixelStarts, channel, depth, wide.select(firstSlot, pixels));
      }
      int groups = ceilDiv(depth, GROUP);
      for (int tap = 0; tap < weights.taps; tap++) {
        widenPanel(tap, channel, groups * GROUP);
        multiplyRows(firstSlot + rows.taps()[tap] / rows.pixelStep(), groups);
      }
    }
    isFirstPass = false;
  }

  private void widenPanel(int tap, int channel, int depth) {
    Arrays.fill(limits, Integer.MAX_VALUE);
    int tree = weights.tree(tap, channel);
    int firstGroup = channel % DENSE_DEPTH / GROUP;
    int first = weights.row(tap, channel);
    for (int column = 0; column < space.sums.columns; column += weights.stripWidth()) {
      Strip strip = weights.strips[(space.sums.firstColumn + column) / weights.stripWidth()];
      tiles.widenStrip(strip, first, depth, space.panel, space.panelOffset + column, SPARSE_WIDTH);
      int[] own = strip.limits(rows.isOneSided());
      for (int level = 0; level <= TOP_LEVEL; level++) {
        for (int group = 0; group < GROUPS; group += 1 << level) {
          int block = (GROUPS + group) >> level;
          int limit = own[tree + PackedWeights.block(firstGroup + group, level)];
          limits[block] = Math.min(limits[block], limit);
        }
      }
    }
  }

  private void multiplyRows(int firstSlot, int groups) {
    for (int row = 0; row < space.rows; row++) {
      list(firstSlot + rowSlots[row], groups, space.sums.offset + row * Sums.STRIDE);
      if (!stretches.hasRoomForARow()) {
        multiplyListed();
      }
    }
    multiplyListed();
  }

  /** Cuts a row at each boundary between groups whose enclosing block cannot be proved. */
  private void list(int slot, int groups, int sum) {
    int[] norms = wide.norms;
    int base = slot * WideRows.NORMS;
    int first = norms[base + 1];
    int second = norms[base + Math.min(2, groups)];
    int third = norms[base + Math.min(3, groups)];
    int fourth = norms[base + groups];
    long mask = wide.masks[slot];
    int row = slot * SPARSE_DEPTH;
    // A limit less a norm is negative where the proof fails.
    long cutsWhole = (long) (limits[1] - fourth) >> SIGN;
    long cutsLow = cutsWhole & (long) (limits[2] - second) >> SIGN;
    long cutsHigh = cutsWhole & (long) (limits[3] - (fourth - second)) >> SIGN;
    long failsLow = cutsLow & (limits[4] - first | limits[5] - (second - first));
    long failsHigh = cutsHigh & (limits[6] - (third - second) | limits[7] - (fourth - third));
    if ((failsLow | failsHigh) < 0) {
      listByGroup(slot, groups, sum);
      return;
    }
    long quarter = mask & cutsLow & -1L >>> 3 * GROUP;
    long half = mask & cutsWhole & -1L >>> 2 * GROUP;
    long last = mask & cutsHigh & -1L << 3 * GROUP;
    stretches.add(quarter, row, sum);
    stretches.add(half ^ quarter, row, sum);
    stretches.add(mask ^ half ^ last, row, sum);
    stretches.add(last, row, sum);
  }

  private void listByGroup(int slot, int groups, int sum) {
    for (int group = 0; group < groups; group++) {
      long mask = wide.masks[slot] & GROUP_BITS << group * GROUP;
      if (wide.norm(slot, group, group + 1) <= limits[GROUPS + group]) {
        stretches.add(mask, slot * SPARSE_DEPTH, sum);
      } else {
        listByMagnitude(slot * SPARSE_DEPTH, mask, sum);
      }
    }
  }

  /** Where not even one group's norm is small enough, a few large values at a time still fit. */
  private void listByMagnitude(int row, long mask, int sum) {
    long pending = mask;
    int total = 0;
    for (long rest = mask; rest != 0; rest &= rest - 1) {
      int magnitude = Math.abs(wide.pairs[row + Long.numberOfTrailingZeros(rest)] >> Short.SIZE);
      total += magnitude;
      if (total > SAFE_TOTAL) {
        stretches.add(pending & ~rest, row, sum);
        pending = rest;
        total = magnitude;
      }
    }
    stretches.add(pending, row, sum);
  }

  private void multiplyListed() {
    int[] sums = space.sums.values;
    if (space.sums.columns > 2 * weights.stripWidth()) {
      tiles.multiplySparseByFour(wide.pairs, stretches, space.panel, space.panelOffset, sums);
    } else {
      tiles.multiplySparseByTwo(wide.pairs, stretches, space.panel, space.panelOffset, sums);
    }
    stretches.count = 0;
  }
}
