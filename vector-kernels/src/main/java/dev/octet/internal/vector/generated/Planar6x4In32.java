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

/** 6 rows by 4 vectors of PLANAR, for 32 registers. */
final class Planar6x4In32 extends GemmKernel {
  Planar6x4In32() {
    super(6, 4);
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
      int row = leftAt + repeat * 6 * 1;
      int column = panelAt;
      int to = sumAt + repeat * 6 * FloatTiles.SUM_PITCH;
      FloatVector s0x0 = c0;
      FloatVector s0x1 = c0;
      FloatVector s0x2 = c0;
      FloatVector s0x3 = c0;
      FloatVector s1x0 = c0;
      FloatVector s1x1 = c0;
      FloatVector s1x2 = c0;
      FloatVector s1x3 = c0;
      FloatVector s2x0 = c0;
      FloatVector s2x1 = c0;
      FloatVector s2x2 = c0;
      FloatVector s2x3 = c0;
      FloatVector s3x0 = c0;
      FloatVector s3x1 = c0;
      FloatVector s3x2 = c0;
      FloatVector s3x3 = c0;
      FloatVector s4x0 = c0;
      FloatVector s4x1 = c0;
      FloatVector s4x2 = c0;
      FloatVector s4x3 = c0;
      FloatVector s5x0 = c0;
      FloatVector s5x1 = c0;
      FloatVector s5x2 = c0;
      FloatVector s5x3 = c0;
      for (int k = 0; k < end; k++) {
        FloatVector v0 = FLOAT.cast(FLOATS.fromArray(panel, k * (4 * LANES) + column));
        FloatVector v1 = FLOAT.cast(FLOATS.fromArray(panel, k * (4 * LANES) + column + LANES));
        FloatVector v2 = FLOAT.cast(FLOATS.fromArray(panel, k * (4 * LANES) + column + 2 * LANES));
        FloatVector v3 = FLOAT.cast(FLOATS.fromArray(panel, k * (4 * LANES) + column + 3 * LANES));
        int at0 = row + offsets[k + offsetAt];
        FloatVector v4 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at0]));
        s0x0 = v4.fma(v0, FLOAT.cast(s0x0));
        s0x1 = v4.fma(v1, FLOAT.cast(s0x1));
        s0x2 = v4.fma(v2, FLOAT.cast(s0x2));
        s0x3 = v4.fma(v3, FLOAT.cast(s0x3));
        FloatVector v5 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at0 + 1]));
        s1x0 = v5.fma(v0, FLOAT.cast(s1x0));
        s1x1 = v5.fma(v1, FLOAT.cast(s1x1));
        s1x2 = v5.fma(v2, FLOAT.cast(s1x2));
        s1x3 = v5.fma(v3, FLOAT.cast(s1x3));
        FloatVector v6 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at0 + 2]));
        s2x0 = v6.fma(v0, FLOAT.cast(s2x0));
        s2x1 = v6.fma(v1, FLOAT.cast(s2x1));
        s2x2 = v6.fma(v2, FLOAT.cast(s2x2));
        s2x3 = v6.fma(v3, FLOAT.cast(s2x3));
        FloatVector v7 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at0 + 3]));
        s3x0 = v7.fma(v0, FLOAT.cast(s3x0));
        s3x1 = v7.fma(v1, FLOAT.cast(s3x1));
        s3x2 = v7.fma(v2, FLOAT.cast(s3x2));
        s3x3 = v7.fma(v3, FLOAT.cast(s3x3));
        FloatVector v8 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at0 + 4]));
        s4x0 = v8.fma(v0, FLOAT.cast(s4x0));
        s4x1 = v8.fma(v1, FLOAT.cast(s4x1));
        s4x2 = v8.fma(v2, FLOAT.cast(s4x2));
        s4x3 = v8.fma(v3, FLOAT.cast(s4x3));
        FloatVector v9 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at0 + 5]));
        s5x0 = v9.fma(v0, FLOAT.cast(s5x0));
        s5x1 = v9.fma(v1, FLOAT.cast(s5x1));
        s5x2 = v9.fma(v2, FLOAT.cast(s5x2));
        s5x3 = v9.fma(v3, FLOAT.cast(s5x3));
      }
      int target = to;
      to = accumulates ? spare : to;
      FLOAT.cast(s0x0).intoArray(sums, to);
      FLOAT.cast(s5x3).intoArray(sums, to + 5 * FloatTiles.SUM_PITCH + 3 * LANES);
      FLOAT.cast(s5x2).intoArray(sums, to + 5 * FloatTiles.SUM_PITCH + 2 * LANES);
      FLOAT.cast(s5x1).intoArray(sums, to + 5 * FloatTiles.SUM_PITCH + LANES);
      FLOAT.cast(s5x0).intoArray(sums, to + 5 * FloatTiles.SUM_PITCH);
      FLOAT.cast(s4x3).intoArray(sums, to + 4 * FloatTiles.SUM_PITCH + 3 * LANES);
      FLOAT.cast(s4x2).intoArray(sums, to + 4 * FloatTiles.SUM_PITCH + 2 * LANES);
      FLOAT.cast(s4x1).intoArray(sums, to + 4 * FloatTiles.SUM_PITCH + LANES);
      FLOAT.cast(s4x0).intoArray(sums, to + 4 * FloatTiles.SUM_PITCH);
      FLOAT.cast(s3x3).intoArray(sums, to + 3 * FloatTiles.SUM_PITCH + 3 * LANES);
      FLOAT.cast(s3x2).intoArray(sums, to + 3 * FloatTiles.SUM_PITCH + 2 * LANES);
      FLOAT.cast(s3x1).intoArray(sums, to + 3 * FloatTiles.SUM_PITCH + LANES);
      FLOAT.cast(s3x0).intoArray(sums, to + 3 * FloatTiles.SUM_PITCH);
      FLOAT.cast(s2x3).intoArray(sums, to + 2 * FloatTiles.SUM_PITCH + 3 * LANES);
      FLOAT.cast(s2x2).intoArray(sums, to + 2 * FloatTiles.SUM_PITCH + 2 * LANES);
      FLOAT.cast(s2x1).intoArray(sums, to + 2 * FloatTiles.SUM_PITCH + LANES);
      FLOAT.cast(s2x0).intoArray(sums, to + 2 * FloatTiles.SUM_PITCH);
      FLOAT.cast(s1x3).intoArray(sums, to + FloatTiles.SUM_PITCH + 3 * LANES);
      FLOAT.cast(s1x2).intoArray(sums, to + FloatTiles.SUM_PITCH + 2 * LANES);
      FLOAT.cast(s1x1).intoArray(sums, to + FloatTiles.SUM_PITCH + LANES);
      FLOAT.cast(s1x0).intoArray(sums, to + FloatTiles.SUM_PITCH);
      FLOAT.cast(s0x3).intoArray(sums, to + 3 * LANES);
      FLOAT.cast(s0x2).intoArray(sums, to + 2 * LANES);
      FLOAT.cast(s0x1).intoArray(sums, to + LANES);
      for (int i = 0; accumulates && i < 6 * FloatTiles.SUM_PITCH; i += FloatTiles.SUM_PITCH) {
        FloatVector v10 = FLOAT.cast(FLOATS.fromArray(sums, i + spare));
        FloatVector v11 = FLOAT.cast(FLOATS.fromArray(sums, i + target));
        FloatVector v12 = v10.fma(c1, v11);
        FLOAT.cast(v12).intoArray(sums, i + target);
        FloatVector v13 = FLOAT.cast(FLOATS.fromArray(sums, i + spare + LANES));
        FloatVector v14 = FLOAT.cast(FLOATS.fromArray(sums, i + target + LANES));
        FloatVector v15 = v13.fma(c1, v14);
        FLOAT.cast(v15).intoArray(sums, i + target + LANES);
        FloatVector v16 = FLOAT.cast(FLOATS.fromArray(sums, i + spare + 2 * LANES));
        FloatVector v17 = FLOAT.cast(FLOATS.fromArray(sums, i + target + 2 * LANES));
        FloatVector v18 = v16.fma(c1, v17);
        FLOAT.cast(v18).intoArray(sums, i + target + 2 * LANES);
        FloatVector v19 = FLOAT.cast(FLOATS.fromArray(sums, i + spare + 3 * LANES));
        FloatVector v20 = FLOAT.cast(FLOATS.fromArray(sums, i + target + 3 * LANES));
        FloatVector v21 = v19.fma(c1, v20);
        FLOAT.cast(v21).intoArray(sums, i + target + 3 * LANES);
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
