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

/** 8 rows by 1 vectors of FLOATS, for 16 registers. */
final class Floats8x1In16 extends GemmKernel {
  Floats8x1In16() {
    super(8, 1);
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
      int row = leftAt + repeat * 8 * FloatTiles.LEFT_PITCH;
      int column = panelAt;
      int to = sumAt + repeat * 8 * FloatTiles.SUM_PITCH;
      FloatVector s0x0 = c0;
      FloatVector s1x0 = c0;
      FloatVector s2x0 = c0;
      FloatVector s3x0 = c0;
      FloatVector s4x0 = c0;
      FloatVector s5x0 = c0;
      FloatVector s6x0 = c0;
      FloatVector s7x0 = c0;
      for (int k = 0; k < end; k += 2) {
        FloatVector v0 = FLOAT.cast(FLOATS.fromArray(panel, k * (2 * LANES) + column));
        FloatVector v1 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[k + row]));
        s0x0 = v1.fma(v0, FLOAT.cast(s0x0));
        FloatVector v2 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[k + row + FloatTiles.LEFT_PITCH]));
        s1x0 = v2.fma(v0, FLOAT.cast(s1x0));
        FloatVector v3 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[k + row + 2 * FloatTiles.LEFT_PITCH]));
        s2x0 = v3.fma(v0, FLOAT.cast(s2x0));
        FloatVector v4 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[k + row + 3 * FloatTiles.LEFT_PITCH]));
        s3x0 = v4.fma(v0, FLOAT.cast(s3x0));
        FloatVector v5 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[k + row + 4 * FloatTiles.LEFT_PITCH]));
        s4x0 = v5.fma(v0, FLOAT.cast(s4x0));
        FloatVector v6 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[k + row + 5 * FloatTiles.LEFT_PITCH]));
        s5x0 = v6.fma(v0, FLOAT.cast(s5x0));
        FloatVector v7 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[k + row + 6 * FloatTiles.LEFT_PITCH]));
        s6x0 = v7.fma(v0, FLOAT.cast(s6x0));
        FloatVector v8 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[k + row + 7 * FloatTiles.LEFT_PITCH]));
        s7x0 = v8.fma(v0, FLOAT.cast(s7x0));
        if (k == end - 1) {
          break;
        }
        FloatVector v9 = FLOAT.cast(FLOATS.fromArray(panel, k * (2 * LANES) + column + 2 * LANES));
        FloatVector v10 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[k + row + 1]));
        s0x0 = v10.fma(v9, FLOAT.cast(s0x0));
        FloatVector v11 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[k + row + 1 + FloatTiles.LEFT_PITCH]));
        s1x0 = v11.fma(v9, FLOAT.cast(s1x0));
        FloatVector v12 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[k + row + 1 + 2 * FloatTiles.LEFT_PITCH]));
        s2x0 = v12.fma(v9, FLOAT.cast(s2x0));
        FloatVector v13 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[k + row + 1 + 3 * FloatTiles.LEFT_PITCH]));
        s3x0 = v13.fma(v9, FLOAT.cast(s3x0));
        FloatVector v14 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[k + row + 1 + 4 * FloatTiles.LEFT_PITCH]));
        s4x0 = v14.fma(v9, FLOAT.cast(s4x0));
        FloatVector v15 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[k + row + 1 + 5 * FloatTiles.LEFT_PITCH]));
        s5x0 = v15.fma(v9, FLOAT.cast(s5x0));
        FloatVector v16 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[k + row + 1 + 6 * FloatTiles.LEFT_PITCH]));
        s6x0 = v16.fma(v9, FLOAT.cast(s6x0));
        FloatVector v17 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[k + row + 1 + 7 * FloatTiles.LEFT_PITCH]));
        s7x0 = v17.fma(v9, FLOAT.cast(s7x0));
      }
      int target = to;
      to = accumulates ? spare : to;
      FLOAT.cast(s0x0).intoArray(sums, to);
      FLOAT.cast(s7x0).intoArray(sums, to + 7 * FloatTiles.SUM_PITCH);
      FLOAT.cast(s6x0).intoArray(sums, to + 6 * FloatTiles.SUM_PITCH);
      FLOAT.cast(s5x0).intoArray(sums, to + 5 * FloatTiles.SUM_PITCH);
      FLOAT.cast(s4x0).intoArray(sums, to + 4 * FloatTiles.SUM_PITCH);
      FLOAT.cast(s3x0).intoArray(sums, to + 3 * FloatTiles.SUM_PITCH);
      FLOAT.cast(s2x0).intoArray(sums, to + 2 * FloatTiles.SUM_PITCH);
      FLOAT.cast(s1x0).intoArray(sums, to + FloatTiles.SUM_PITCH);
      for (int i = 0; accumulates && i < 8 * FloatTiles.SUM_PITCH; i += FloatTiles.SUM_PITCH) {
        FloatVector v18 = FLOAT.cast(FLOATS.fromArray(sums, i + spare));
        FloatVector v19 = FLOAT.cast(FLOATS.fromArray(sums, i + target));
        FloatVector v20 = v18.fma(c1, v19);
        FLOAT.cast(v20).intoArray(sums, i + target);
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
