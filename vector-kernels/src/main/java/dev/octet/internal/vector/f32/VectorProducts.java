package dev.octet.internal.vector.f32;

import static dev.octet.internal.kernel.f32.ProductKernels.LEFT_STRIDE;
import static dev.octet.internal.kernel.f32.ProductKernels.STRIP_ROWS;
import static dev.octet.internal.kernel.f32.ProductKernels.SUM_STRIDE;
import static dev.octet.internal.vector.f32.FloatLanes.FLOAT;
import static dev.octet.internal.vector.f32.FloatLanes.LANES;
import static dev.octet.internal.vector.f32.FloatLanes.SPECIES;

import dev.octet.internal.kernel.Drill;
import dev.octet.internal.kernel.f32.ProductKernels;
import java.util.Arrays;

/** Covers a strip with register tiles, two vectors to a panel. */
final class VectorProducts implements ProductKernels {
  static final int WIDTH = 2 * LANES;

  private static final int HALF_STRIP = STRIP_ROWS / 2;

  /** {@code fma(t, alpha, -0f)} is exactly {@code t * alpha}, so one tile serves every block. */
  private static final float[] NEGATIVE_ZEROS = new float[STRIP_ROWS * SUM_STRIDE];

  static {
    Arrays.fill(NEGATIVE_ZEROS, -0f);
  }

  private final boolean tallTiles;

  VectorProducts(boolean tallTiles) {
    this.tallTiles = tallTiles;
  }

  @Override
  public int panelWidth() {
    return WIDTH;
  }

  @Override
  public void packRow(float[] x, int xAt, float[] panels, int panelAt, int panelStride, int n) {
    int room = Math.max(0, Math.min(n + WIDTH - 1, x.length - xAt)) & -WIDTH;
    deal(x, xAt, panels, panelAt, panelStride, room);
    if (room < n) {
      System.arraycopy(x, xAt + room, panels, panelAt + room / WIDTH * panelStride, n - room);
    }
  }

  static void deal(float[] x, int xAt, float[] panels, int panelAt, int panelStride, int n) {
    if (Drill.isEmpty(n)) {
      return;
    }
    for (int i = 0, at = panelAt; i < n; i += WIDTH, at += panelStride) {
      FLOAT.cast(SPECIES.fromArray(x, xAt + i)).intoArray(panels, at);
      FLOAT.cast(SPECIES.fromArray(x, xAt + i + LANES)).intoArray(panels, at + LANES);
    }
  }

  @Override
  public void multiply(
      float[] left,
      int from,
      int to,
      int rows,
      float[] panels,
      int panelAt,
      int panelStride,
      int columns,
      float alpha,
      boolean first,
      float[] sums,
      int sumAt) {
    float[] start = first ? NEGATIVE_ZEROS : sums;
    for (int column = 0, at = panelAt; column < columns; column += WIDTH, at += panelStride) {
      int into = sumAt + column;
      int startAt = first ? 0 : into;
      if (rows <= HALF_STRIP) {
        Tile4x2.multiply(left, from, to, panels, at, alpha, start, startAt, sums, into);
      } else if (columns - column <= LANES) {
        Tile8x1.multiply(left, from, to, panels, at, alpha, start, startAt, sums, into);
      } else if (tallTiles) {
        int chains = first && alpha == 1f ? into : sumAt + MAX_COLUMNS;
        Tile8x2.multiply(left, from, to, panels, at, sums, chains);
        if (chains != into) {
          Tile8x2.addChains(chains, STRIP_ROWS, alpha, start, startAt, sums, into);
        }
      } else {
        int lower = HALF_STRIP * LEFT_STRIDE;
        int lowerSums = HALF_STRIP * SUM_STRIDE;
        Tile4x2.multiply(left, from, to, panels, at, alpha, start, startAt, sums, into);
        Tile4x2.multiply(
            left,
            from + lower,
            to + lower,
            panels,
            at,
            alpha,
            start,
            first ? 0 : into + lowerSums,
            sums,
            into + lowerSums);
      }
    }
  }
}
