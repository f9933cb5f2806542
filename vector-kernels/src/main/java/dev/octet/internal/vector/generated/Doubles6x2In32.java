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

/** 6 rows by 2 vectors of DOUBLES, for 32 registers. */
final class Doubles6x2In32 extends GemmKernel {
  Doubles6x2In32() {
    super(6, 2);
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
    DoubleVector s1x0 = c0;
    DoubleVector s1x1 = c0;
    DoubleVector s2x0 = c0;
    DoubleVector s2x1 = c0;
    DoubleVector s3x0 = c0;
    DoubleVector s3x1 = c0;
    DoubleVector s4x0 = c0;
    DoubleVector s4x1 = c0;
    DoubleVector s5x0 = c0;
    DoubleVector s5x1 = c0;
    for (int k = 0; k < end; k++) {
      DoubleVector v0 = DOUBLE.cast(DOUBLES.fromArray(panel, k * (4 * LONG_LANES) + column));
      DoubleVector v1 = DOUBLE.cast(DOUBLES.fromArray(panel, k * (4 * LONG_LANES) + column + LONG_LANES));
      DoubleVector v2 = DOUBLE.cast(DoubleVector.broadcast(DOUBLES, left[k + row]));
      s0x0 = v2.fma(v0, DOUBLE.cast(s0x0));
      s0x1 = v2.fma(v1, DOUBLE.cast(s0x1));
      DoubleVector v3 = DOUBLE.cast(DoubleVector.broadcast(DOUBLES, left[k + row + PackedDoubleKernels.PITCH]));
      s1x0 = v3.fma(v0, DOUBLE.cast(s1x0));
      s1x1 = v3.fma(v1, DOUBLE.cast(s1x1));
      DoubleVector v4 = DOUBLE.cast(DoubleVector.broadcast(DOUBLES, left[k + row + 2 * PackedDoubleKernels.PITCH]));
      s2x0 = v4.fma(v0, DOUBLE.cast(s2x0));
      s2x1 = v4.fma(v1, DOUBLE.cast(s2x1));
      DoubleVector v5 = DOUBLE.cast(DoubleVector.broadcast(DOUBLES, left[k + row + 3 * PackedDoubleKernels.PITCH]));
      s3x0 = v5.fma(v0, DOUBLE.cast(s3x0));
      s3x1 = v5.fma(v1, DOUBLE.cast(s3x1));
      DoubleVector v6 = DOUBLE.cast(DoubleVector.broadcast(DOUBLES, left[k + row + 4 * PackedDoubleKernels.PITCH]));
      s4x0 = v6.fma(v0, DOUBLE.cast(s4x0));
      s4x1 = v6.fma(v1, DOUBLE.cast(s4x1));
      DoubleVector v7 = DOUBLE.cast(DoubleVector.broadcast(DOUBLES, left[k + row + 5 * PackedDoubleKernels.PITCH]));
      s5x0 = v7.fma(v0, DOUBLE.cast(s5x0));
      s5x1 = v7.fma(v1, DOUBLE.cast(s5x1));
    }
    int target = to;
    to = accumulates ? spare : to;
    DOUBLE.cast(s0x0).intoArray(sums, to);
    DOUBLE.cast(s5x1).intoArray(sums, to + 5 * PackedDoubleKernels.PACKED_PITCH + LONG_LANES);
    DOUBLE.cast(s5x0).intoArray(sums, to + 5 * PackedDoubleKernels.PACKED_PITCH);
    DOUBLE.cast(s4x1).intoArray(sums, to + 4 * PackedDoubleKernels.PACKED_PITCH + LONG_LANES);
    DOUBLE.cast(s4x0).intoArray(sums, to + 4 * PackedDoubleKernels.PACKED_PITCH);
    DOUBLE.cast(s3x1).intoArray(sums, to + 3 * PackedDoubleKernels.PACKED_PITCH + LONG_LANES);
    DOUBLE.cast(s3x0).intoArray(sums, to + 3 * PackedDoubleKernels.PACKED_PITCH);
    DOUBLE.cast(s2x1).intoArray(sums, to + 2 * PackedDoubleKernels.PACKED_PITCH + LONG_LANES);
    DOUBLE.cast(s2x0).intoArray(sums, to + 2 * PackedDoubleKernels.PACKED_PITCH);
    DOUBLE.cast(s1x1).intoArray(sums, to + PackedDoubleKernels.PACKED_PITCH + LONG_LANES);
    DOUBLE.cast(s1x0).intoArray(sums, to + PackedDoubleKernels.PACKED_PITCH);
    DOUBLE.cast(s0x1).intoArray(sums, to + LONG_LANES);
    for (int i = 0; accumulates && i < 6 * PackedDoubleKernels.PACKED_PITCH; i += PackedDoubleKernels.PACKED_PITCH) {
      DoubleVector v8 = DOUBLE.cast(DOUBLES.fromArray(sums, i + spare));
      DoubleVector v9 = DOUBLE.cast(DOUBLES.fromArray(sums, i + target));
      DoubleVector v10 = v8.fma(c1, v9);
      DOUBLE.cast(v10).intoArray(sums, i + target);
      DoubleVector v11 = DOUBLE.cast(DOUBLES.fromArray(sums, i + spare + LONG_LANES));
      DoubleVector v12 = DOUBLE.cast(DOUBLES.fromArray(sums, i + target + LONG_LANES));
      DoubleVector v13 = v11.fma(c1, v12);
      DOUBLE.cast(v13).intoArray(sums, i + target + LONG_LANES);
    }
  }

  @Override
  public void warmUp(SampleOperands s, int[] trips) {
    for (int n : trips) {
      run(s.doubles, 0, s.zeros, 0, s.doubles, 0, Math.max(1, 7 * n - 7), n, s.doubles, 0, n == 2, 1);
    }
  }
}
