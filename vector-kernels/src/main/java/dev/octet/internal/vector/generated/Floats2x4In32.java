// Generated from KernelTable.java; docs/kernels.md says how. Do not edit.
package dev.octet.internal.vector.generated;

import static dev.octet.internal.vector.Species.FLOAT;
import static dev.octet.internal.vector.Species.FLOATS;
import static dev.octet.internal.vector.Species.LANES;
import dev.octet.internal.kernel.micro.FloatTiles;
import dev.octet.internal.kernel.micro.GemmKernel;
import dev.octet.internal.kernel.micro.SampleOperands;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import jdk.incubator.vector.FloatVector;

/** 2 rows by 4 vectors of FLOATS, for 32 registers. */
final class Floats2x4In32 extends GemmKernel {
  Floats2x4In32() {
    super(2, 4);
  }

  @Override
  public void run(Object leftArray, int leftAt, int[] offsets, int offsetAt, Object panelArray, int panelAt, int depth, int repeats, Object sumArray, int sumAt, boolean accumulates, float alpha) {
    if (KernelWarmUp.isEmpty(repeats)) {
      return;
    }
    float[] left = (float[]) leftArray;
    float[] panel = (float[]) panelArray;
    float[] sums = (float[]) sumArray;
    int end = Math.min(depth, FloatTiles.MOST_DEPTH);
    FloatVector c0 = FLOAT.cast(FloatVector.zero(FLOATS));
    int spare = sums.length - SPARE_ROWS * FloatTiles.SUM_PITCH + ((sumAt - sums.length) & (LANES - 1));
    FloatVector c1 = FLOAT.cast(FloatVector.broadcast(FLOATS, alpha));
    for (int repeat = 0; repeat < repeats; repeat++) {
      int row = leftAt + repeat * 2 * FloatTiles.LEFT_PITCH;
      int column = panelAt;
      int to = sumAt + repeat * 2 * FloatTiles.SUM_PITCH;
      FloatVector s0x0 = c0;
      FloatVector s0x1 = c0;
      FloatVector s0x2 = c0;
      FloatVector s0x3 = c0;
      FloatVector s1x0 = c0;
      FloatVector s1x1 = c0;
      FloatVector s1x2 = c0;
      FloatVector s1x3 = c0;
      for (int k = 0; k < end; k++) {
        FloatVector v0 = FLOAT.cast(FLOATS.fromArray(panel, k * (4 * LANES) + column));
        FloatVector v1 = FLOAT.cast(FLOATS.fromArray(panel, k * (4 * LANES) + column + LANES));
        FloatVector v2 = FLOAT.cast(FLOATS.fromArray(panel, k * (4 * LANES) + column + 2 * LANES));
        FloatVector v3 = FLOAT.cast(FLOATS.fromArray(panel, k * (4 * LANES) + column + 3 * LANES));
        FloatVector v4 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[k + row]));
        s0x0 = v4.fma(v0, FLOAT.cast(s0x0));
        s0x1 = v4.fma(v1, FLOAT.cast(s0x1));
        s0x2 = v4.fma(v2, FLOAT.cast(s0x2));
        s0x3 = v4.fma(v3, FLOAT.cast(s0x3));
        FloatVector v5 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[k + row + FloatTiles.LEFT_PITCH]));
        s1x0 = v5.fma(v0, FLOAT.cast(s1x0));
        s1x1 = v5.fma(v1, FLOAT.cast(s1x1));
        s1x2 = v5.fma(v2, FLOAT.cast(s1x2));
        s1x3 = v5.fma(v3, FLOAT.cast(s1x3));
      }
      int target = to;
      to = accumulates ? spare : to;
      FLOAT.cast(s0x0).intoArray(sums, to);
      FLOAT.cast(s1x3).intoArray(sums, to + FloatTiles.SUM_PITCH + 3 * LANES);
      FLOAT.cast(s1x2).intoArray(sums, to + FloatTiles.SUM_PITCH + 2 * LANES);
      FLOAT.cast(s1x1).intoArray(sums, to + FloatTiles.SUM_PITCH + LANES);
      FLOAT.cast(s1x0).intoArray(sums, to + FloatTiles.SUM_PITCH);
      FLOAT.cast(s0x3).intoArray(sums, to + 3 * LANES);
      FLOAT.cast(s0x2).intoArray(sums, to + 2 * LANES);
      FLOAT.cast(s0x1).intoArray(sums, to + LANES);
      for (int i = 0; accumulates && i < 2 * FloatTiles.SUM_PITCH; i += FloatTiles.SUM_PITCH) {
        FloatVector v6 = FLOAT.cast(FLOATS.fromArray(sums, i + spare));
        FloatVector v7 = FLOAT.cast(FLOATS.fromArray(sums, i + target));
        FloatVector v8 = v6.fma(c1, v7);
        FLOAT.cast(v8).intoArray(sums, i + target);
        FloatVector v9 = FLOAT.cast(FLOATS.fromArray(sums, i + spare + LANES));
        FloatVector v10 = FLOAT.cast(FLOATS.fromArray(sums, i + target + LANES));
        FloatVector v11 = v9.fma(c1, v10);
        FLOAT.cast(v11).intoArray(sums, i + target + LANES);
        FloatVector v12 = FLOAT.cast(FLOATS.fromArray(sums, i + spare + 2 * LANES));
        FloatVector v13 = FLOAT.cast(FLOATS.fromArray(sums, i + target + 2 * LANES));
        FloatVector v14 = v12.fma(c1, v13);
        FLOAT.cast(v14).intoArray(sums, i + target + 2 * LANES);
        FloatVector v15 = FLOAT.cast(FLOATS.fromArray(sums, i + spare + 3 * LANES));
        FloatVector v16 = FLOAT.cast(FLOATS.fromArray(sums, i + target + 3 * LANES));
        FloatVector v17 = v15.fma(c1, v16);
        FLOAT.cast(v17).intoArray(sums, i + target + 3 * LANES);
      }
    }
  }

  @Override
  public void warmUp(SampleOperands s, int[] trips) {
    for (int n : trips) {
      run(s.floats, 0, s.zeros, 0, s.floats, 0, Math.max(1, 7 * n - 7), n, s.floats, 0, n == 2, 1);
    }
  }
}
