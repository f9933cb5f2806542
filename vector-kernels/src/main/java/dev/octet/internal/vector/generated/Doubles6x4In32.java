// Generated from KernelTable.java; docs/kernels.md says how. Do not edit.
package dev.octet.internal.vector.generated;

import static dev.octet.internal.vector.Species.DOUBLE;
import static dev.octet.internal.vector.Species.DOUBLES;
import static dev.octet.internal.vector.Species.LONG_LANES;
import dev.octet.internal.kernel.int8.PackedDoubleKernels;
import dev.octet.internal.kernel.micro.FloatTiles;
import dev.octet.internal.kernel.micro.GemmKernel;
import dev.octet.internal.kernel.micro.SampleOperands;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import jdk.incubator.vector.DoubleVector;

/** 6 rows by 4 vectors of DOUBLES, for 32 registers. */
final class Doubles6x4In32 extends GemmKernel {
  Doubles6x4In32() {
    super(6, 4);
  }

  @Override
  public void run(Object leftArray, int leftAt, int[] offsets, int offsetAt, Object panelArray, int panelAt, int depth, int repeats, Object sumArray, int sumAt, boolean accumulates, float alpha) {
    if (KernelWarmUp.isEmpty(repeats)) {
      return;
    }
    double[] left = (double[]) leftArray;
    double[] panel = (double[]) panelArray;
    double[] sums = (double[]) sumArray;
    int end = Math.min(depth, FloatTiles.MOST_DEPTH);
    DoubleVector c0 = DOUBLE.cast(DoubleVector.zero(DOUBLES));
    int spare = sums.length - SPARE_ROWS * PackedDoubleKernels.PACKED_PITCH + ((sumAt - sums.length) & (LONG_LANES - 1));
    DoubleVector c1 = DOUBLE.cast(DoubleVector.broadcast(DOUBLES, alpha));
    int row = leftAt;
    int column = panelAt;
    int to = sumAt;
    DoubleVector s0x0 = c0;
    DoubleVector s0x1 = c0;
    DoubleVector s0x2 = c0;
    DoubleVector s0x3 = c0;
    DoubleVector s1x0 = c0;
    DoubleVector s1x1 = c0;
    DoubleVector s1x2 = c0;
    DoubleVector s1x3 = c0;
    DoubleVector s2x0 = c0;
    DoubleVector s2x1 = c0;
    DoubleVector s2x2 = c0;
    DoubleVector s2x3 = c0;
    DoubleVector s3x0 = c0;
    DoubleVector s3x1 = c0;
    DoubleVector s3x2 = c0;
    DoubleVector s3x3 = c0;
    DoubleVector s4x0 = c0;
    DoubleVector s4x1 = c0;
    DoubleVector s4x2 = c0;
    DoubleVector s4x3 = c0;
    DoubleVector s5x0 = c0;
    DoubleVector s5x1 = c0;
    DoubleVector s5x2 = c0;
    DoubleVector s5x3 = c0;
    for (int k = 0; k < end; k++) {
      DoubleVector v0 = DOUBLE.cast(DOUBLES.fromArray(panel, k * (4 * LONG_LANES) + column));
      DoubleVector v1 = DOUBLE.cast(DOUBLES.fromArray(panel, k * (4 * LONG_LANES) + column + LONG_LANES));
      DoubleVector v2 = DOUBLE.cast(DOUBLES.fromArray(panel, k * (4 * LONG_LANES) + column + 2 * LONG_LANES));
      DoubleVector v3 = DOUBLE.cast(DOUBLES.fromArray(panel, k * (4 * LONG_LANES) + column + 3 * LONG_LANES));
      DoubleVector v4 = DOUBLE.cast(DoubleVector.broadcast(DOUBLES, left[k + row]));
      s0x0 = v4.fma(v0, DOUBLE.cast(s0x0));
      s0x1 = v4.fma(v1, DOUBLE.cast(s0x1));
      s0x2 = v4.fma(v2, DOUBLE.cast(s0x2));
      s0x3 = v4.fma(v3, DOUBLE.cast(s0x3));
      DoubleVector v5 = DOUBLE.cast(DoubleVector.broadcast(DOUBLES, left[k + row + PackedDoubleKernels.PITCH]));
      s1x0 = v5.fma(v0, DOUBLE.cast(s1x0));
      s1x1 = v5.fma(v1, DOUBLE.cast(s1x1));
      s1x2 = v5.fma(v2, DOUBLE.cast(s1x2));
      s1x3 = v5.fma(v3, DOUBLE.cast(s1x3));
      DoubleVector v6 = DOUBLE.cast(DoubleVector.broadcast(DOUBLES, left[k + row + 2 * PackedDoubleKernels.PITCH]));
      s2x0 = v6.fma(v0, DOUBLE.cast(s2x0));
      s2x1 = v6.fma(v1, DOUBLE.cast(s2x1));
      s2x2 = v6.fma(v2, DOUBLE.cast(s2x2));
      s2x3 = v6.fma(v3, DOUBLE.cast(s2x3));
      DoubleVector v7 = DOUBLE.cast(DoubleVector.broadcast(DOUBLES, left[k + row + 3 * PackedDoubleKernels.PITCH]));
      s3x0 = v7.fma(v0, DOUBLE.cast(s3x0));
      s3x1 = v7.fma(v1, DOUBLE.cast(s3x1));
      s3x2 = v7.fma(v2, DOUBLE.cast(s3x2));
      s3x3 = v7.fma(v3, DOUBLE.cast(s3x3));
      DoubleVector v8 = DOUBLE.cast(DoubleVector.broadcast(DOUBLES, left[k + row + 4 * PackedDoubleKernels.PITCH]));
      s4x0 = v8.fma(v0, DOUBLE.cast(s4x0));
      s4x1 = v8.fma(v1, DOUBLE.cast(s4x1));
      s4x2 = v8.fma(v2, DOUBLE.cast(s4x2));
      s4x3 = v8.fma(v3, DOUBLE.cast(s4x3));
      DoubleVector v9 = DOUBLE.cast(DoubleVector.broadcast(DOUBLES, left[k + row + 5 * PackedDoubleKernels.PITCH]));
      s5x0 = v9.fma(v0, DOUBLE.cast(s5x0));
      s5x1 = v9.fma(v1, DOUBLE.cast(s5x1));
      s5x2 = v9.fma(v2, DOUBLE.cast(s5x2));
      s5x3 = v9.fma(v3, DOUBLE.cast(s5x3));
    }
    int target = to;
    to = accumulates ? spare : to;
    DOUBLE.cast(s0x0).intoArray(sums, to);
    DOUBLE.cast(s5x3).intoArray(sums, to + 5 * PackedDoubleKernels.PACKED_PITCH + 3 * LONG_LANES);
    DOUBLE.cast(s5x2).intoArray(sums, to + 5 * PackedDoubleKernels.PACKED_PITCH + 2 * LONG_LANES);
    DOUBLE.cast(s5x1).intoArray(sums, to + 5 * PackedDoubleKernels.PACKED_PITCH + LONG_LANES);
    DOUBLE.cast(s5x0).intoArray(sums, to + 5 * PackedDoubleKernels.PACKED_PITCH);
    DOUBLE.cast(s4x3).intoArray(sums, to + 4 * PackedDoubleKernels.PACKED_PITCH + 3 * LONG_LANES);
    DOUBLE.cast(s4x2).intoArray(sums, to + 4 * PackedDoubleKernels.PACKED_PITCH + 2 * LONG_LANES);
    DOUBLE.cast(s4x1).intoArray(sums, to + 4 * PackedDoubleKernels.PACKED_PITCH + LONG_LANES);
    DOUBLE.cast(s4x0).intoArray(sums, to + 4 * PackedDoubleKernels.PACKED_PITCH);
    DOUBLE.cast(s3x3).intoArray(sums, to + 3 * PackedDoubleKernels.PACKED_PITCH + 3 * LONG_LANES);
    DOUBLE.cast(s3x2).intoArray(sums, to + 3 * PackedDoubleKernels.PACKED_PITCH + 2 * LONG_LANES);
    DOUBLE.cast(s3x1).intoArray(sums, to + 3 * PackedDoubleKernels.PACKED_PITCH + LONG_LANES);
    DOUBLE.cast(s3x0).intoArray(sums, to + 3 * PackedDoubleKernels.PACKED_PITCH);
    DOUBLE.cast(s2x3).intoArray(sums, to + 2 * PackedDoubleKernels.PACKED_PITCH + 3 * LONG_LANES);
    DOUBLE.cast(s2x2).intoArray(sums, to + 2 * PackedDoubleKernels.PACKED_PITCH + 2 * LONG_LANES);
    DOUBLE.cast(s2x1).intoArray(sums, to + 2 * PackedDoubleKernels.PACKED_PITCH + LONG_LANES);
    DOUBLE.cast(s2x0).intoArray(sums, to + 2 * PackedDoubleKernels.PACKED_PITCH);
    DOUBLE.cast(s1x3).intoArray(sums, to + PackedDoubleKernels.PACKED_PITCH + 3 * LONG_LANES);
    DOUBLE.cast(s1x2).intoArray(sums, to + PackedDoubleKernels.PACKED_PITCH + 2 * LONG_LANES);
    DOUBLE.cast(s1x1).intoArray(sums, to + PackedDoubleKernels.PACKED_PITCH + LONG_LANES);
    DOUBLE.cast(s1x0).intoArray(sums, to + PackedDoubleKernels.PACKED_PITCH);
    DOUBLE.cast(s0x3).intoArray(sums, to + 3 * LONG_LANES);
    DOUBLE.cast(s0x2).intoArray(sums, to + 2 * LONG_LANES);
    DOUBLE.cast(s0x1).intoArray(sums, to + LONG_LANES);
    for (int i = 0; accumulates && i < 6 * PackedDoubleKernels.PACKED_PITCH; i += PackedDoubleKernels.PACKED_PITCH) {
      DoubleVector v10 = DOUBLE.cast(DOUBLES.fromArray(sums, i + spare));
      DoubleVector v11 = DOUBLE.cast(DOUBLES.fromArray(sums, i + target));
      DoubleVector v12 = v10.fma(c1, v11);
      DOUBLE.cast(v12).intoArray(sums, i + target);
      DoubleVector v13 = DOUBLE.cast(DOUBLES.fromArray(sums, i + spare + LONG_LANES));
      DoubleVector v14 = DOUBLE.cast(DOUBLES.fromArray(sums, i + target + LONG_LANES));
      DoubleVector v15 = v13.fma(c1, v14);
      DOUBLE.cast(v15).intoArray(sums, i + target + LONG_LANES);
      DoubleVector v16 = DOUBLE.cast(DOUBLES.fromArray(sums, i + spare + 2 * LONG_LANES));
      DoubleVector v17 = DOUBLE.cast(DOUBLES.fromArray(sums, i + target + 2 * LONG_LANES));
      DoubleVector v18 = v16.fma(c1, v17);
      DOUBLE.cast(v18).intoArray(sums, i + target + 2 * LONG_LANES);
      DoubleVector v19 = DOUBLE.cast(DOUBLES.fromArray(sums, i + spare + 3 * LONG_LANES));
      DoubleVector v20 = DOUBLE.cast(DOUBLES.fromArray(sums, i + target + 3 * LONG_LANES));
      DoubleVector v21 = v19.fma(c1, v20);
      DOUBLE.cast(v21).intoArray(sums, i + target + 3 * LONG_LANES);
    }
  }

  @Override
  public void warmUp(SampleOperands s, int[] trips) {
    for (int n : trips) {
      run(s.doubles, 0, s.zeros, 0, s.doubles, 0, Math.max(1, 7 * n - 7), n, s.doubles, 0, n == 2, 1);
    }
  }
}
