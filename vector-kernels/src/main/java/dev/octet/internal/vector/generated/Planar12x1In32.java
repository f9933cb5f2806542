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

/** 12 rows by 1 vectors of PLANAR, for 32 registers. */
final class Planar12x1In32 extends GemmKernel {
  Planar12x1In32() {
    super(12, 1);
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
      int row = leftAt + repeat * 12 * 1;
      int column = panelAt;
      int to = sumAt + repeat * 12 * FloatTiles.SUM_PITCH;
      FloatVector s0x0 = c0;
      FloatVector s1x0 = c0;
      FloatVector s2x0 = c0;
      FloatVector s3x0 = c0;
      FloatVector s4x0 = c0;
      FloatVector s5x0 = c0;
      FloatVector s6x0 = c0;
      FloatVector s7x0 = c0;
      FloatVector s8x0 = c0;
      FloatVector s9x0 = c0;
      FloatVector s10x0 = c0;
      FloatVector s11x0 = c0;
      for (int k = 0; k < end; k++) {
        FloatVector v0 = FLOAT.cast(FLOATS.fromArray(panel, k * (4 * LANES) + column));
        int at0 = row + offsets[k + offsetAt];
        FloatVector v1 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at0]));
        s0x0 = v1.fma(v0, FLOAT.cast(s0x0));
        FloatVector v2 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at0 + 1]));
        s1x0 = v2.fma(v0, FLOAT.cast(s1x0));
        FloatVector v3 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at0 + 2]));
        s2x0 = v3.fma(v0, FLOAT.cast(s2x0));
        FloatVector v4 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at0 + 3]));
        s3x0 = v4.fma(v0, FLOAT.cast(s3x0));
        FloatVector v5 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at0 + 4]));
        s4x0 = v5.fma(v0, FLOAT.cast(s4x0));
        FloatVector v6 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at0 + 5]));
        s5x0 = v6.fma(v0, FLOAT.cast(s5x0));
        FloatVector v7 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at0 + 6]));
        s6x0 = v7.fma(v0, FLOAT.cast(s6x0));
        FloatVector v8 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at0 + 7]));
        s7x0 = v8.fma(v0, FLOAT.cast(s7x0));
        FloatVector v9 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at0 + 8]));
        s8x0 = v9.fma(v0, FLOAT.cast(s8x0));
        FloatVector v10 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at0 + 9]));
        s9x0 = v10.fma(v0, FLOAT.cast(s9x0));
        FloatVector v11 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at0 + 10]));
        s10x0 = v11.fma(v0, FLOAT.cast(s10x0));
        FloatVector v12 = FLOAT.cast(FloatVector.broadcast(FLOATS, left[at0 + 11]));
        s11x0 = v12.fma(v0, FLOAT.cast(s11x0));
      }
      int target = to;
      to = accumulates ? spare : to;
      FLOAT.cast(s0x0).intoArray(sums, to);
      FLOAT.cast(s11x0).intoArray(sums, to + 11 * FloatTiles.SUM_PITCH);
      FLOAT.cast(s10x0).intoArray(sums, to + 10 * FloatTiles.SUM_PITCH);
      FLOAT.cast(s9x0).intoArray(sums, to + 9 * FloatTiles.SUM_PITCH);
      FLOAT.cast(s8x0).intoArray(sums, to + 8 * FloatTiles.SUM_PITCH);
      FLOAT.cast(s7x0).intoArray(sums, to + 7 * FloatTiles.SUM_PITCH);
      FLOAT.cast(s6x0).intoArray(sums, to + 6 * FloatTiles.SUM_PITCH);
      FLOAT.cast(s5x0).intoArray(sums, to + 5 * FloatTiles.SUM_PITCH);
      FLOAT.cast(s4x0).intoArray(sums, to + 4 * FloatTiles.SUM_PITCH);
      FLOAT.cast(s3x0).intoArray(sums, to + 3 * FloatTiles.SUM_PITCH);
      FLOAT.cast(s2x0).intoArray(sums, to + 2 * FloatTiles.SUM_PITCH);
      FLOAT.cast(s1x0).intoArray(sums, to + FloatTiles.SUM_PITCH);
      for (int i = 0; accumulates && i < 12 * FloatTiles.SUM_PITCH; i += FloatTiles.SUM_PITCH) {
        FloatVector v13 = FLOAT.cast(FLOATS.fromArray(sums, i + spare));
        FloatVector v14 = FLOAT.cast(FLOATS.fromArray(sums, i + target));
        FloatVector v15 = v13.fma(c1, v14);
        FLOAT.cast(v15).intoArray(sums, i + target);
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
