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

/** 4 rows by 2 vectors of PLANAR, for 16 registers. */
final class Planar4x2In16 extends GemmKernel {
  Planar4x2In16() {
    super(4, 2);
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
      int row = leftAt + repeat * 4 * 1;
      int column = panelAt;
      int to = sumAt + repeat * 4 * FloatTiles.SUM_PITCH;
      FloatVector s0x0 = c0;
      FloatVector s0x1 = c0;
      FloatVector s1x0 = c0;
      FloatVector s1x1 = c0;
      FloatVector s2x0 = c0;
      FloatVector s2x1 = c0;
      FloatVector s3x0 = c0;
      FloatVector s3x1 = c0;
      for (int k = 0; k < end; k += 2) {
        FloatVector v0 = FLOAT.cast(FLOATS.fromArray(panel, k * (2 * LANES) + column));
        FloatVector v1 = FLOAT.cast(FLOATS.fromArray(panel, k * (2 * LANES) + column + LANES));
        int at0 = row + offsets[k + offsetAt];
        FloatVector v2 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at0]));
        s0x0 = v2.fma(v0, FLOAT.cast(s0x0));
        s0x1 = v2.fma(v1, FLOAT.cast(s0x1));
        FloatVector v3 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at0 + 1]));
        s1x0 = v3.fma(v0, FLOAT.cast(s1x0));
        s1x1 = v3.fma(v1, FLOAT.cast(s1x1));
        FloatVector v4 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at0 + 2]));
        s2x0 = v4.fma(v0, FLOAT.cast(s2x0));
        s2x1 = v4.fma(v1, FLOAT.cast(s2x1));
        FloatVector v5 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at0 + 3]));
        s3x0 = v5.fma(v0, FLOAT.cast(s3x0));
        s3x1 = v5.fma(v1, FLOAT.cast(s3x1));
        if (k == end - 1) {
          break;
        }
        FloatVector v6 = FLOAT.cast(FLOATS.fromArray(panel, k * (2 * LANES) + column + 2 * LANES));
        FloatVector v7 = FLOAT.cast(FLOATS.fromArray(panel, k * (2 * LANES) + column + 3 * LANES));
        int at1 = row + offsets[k + offsetAt + 1];
        FloatVector v8 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at1]));
        s0x0 = v8.fma(v6, FLOAT.cast(s0x0));
        s0x1 = v8.fma(v7, FLOAT.cast(s0x1));
        FloatVector v9 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at1 + 1]));
        s1x0 = v9.fma(v6, FLOAT.cast(s1x0));
        s1x1 = v9.fma(v7, FLOAT.cast(s1x1));
        FloatVector v10 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at1 + 2]));
        s2x0 = v10.fma(v6, FLOAT.cast(s2x0));
        s2x1 = v10.fma(v7, FLOAT.cast(s2x1));
        FloatVector v11 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at1 + 3]));
        s3x0 = v11.fma(v6, FLOAT.cast(s3x0));
        s3x1 = v11.fma(v7, FLOAT.cast(s3x1));
      }
      int target = to;
      to = accumulates ? spare : to;
      FLOAT.cast(s0x0).intoArray(sums, to);
      FLOAT.cast(s3x1).intoArray(sums, to + 3 * FloatTiles.SUM_PITCH + LANES);
      FLOAT.cast(s3x0).intoArray(sums, to + 3 * FloatTiles.SUM_PITCH);
      FLOAT.cast(s2x1).intoArray(sums, to + 2 * FloatTiles.SUM_PITCH + LANES);
      FLOAT.cast(s2x0).intoArray(sums, to + 2 * FloatTiles.SUM_PITCH);
      FLOAT.cast(s1x1).intoArray(sums, to + FloatTiles.SUM_PITCH + LANES);
      FLOAT.cast(s1x0).intoArray(sums, to + FloatTiles.SUM_PITCH);
      FLOAT.cast(s0x1).intoArray(sums, to + LANES);
      for (int i = 0; accumulates && i < 4 * FloatTiles.SUM_PITCH; i += FloatTiles.SUM_PITCH) {
        FloatVector v12 = FLOAT.cast(FLOATS.fromArray(sums, i + spare));
        FloatVector v13 = FLOAT.cast(FLOATS.fromArray(sums, i + target));
        FloatVector v14 = v12.fma(c1, v13);
        FLOAT.cast(v14).intoArray(sums, i + target);
        FloatVector v15 = FLOAT.cast(FLOATS.fromArray(sums, i + spare + LANES));
        FloatVector v16 = FLOAT.cast(FLOATS.fromArray(sums, i + target + LANES));
        FloatVector v17 = v15.fma(c1, v16);
        FLOAT.cast(v17).intoArray(sums, i + target + LANES);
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
