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

/** 6 rows by 2 vectors of DOUBLES, for 16 registers. */
final class Doubles6x2In16 extends GemmKernel {
  Doubles6x2In16() {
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
    DoubleVector c1 = DOUBLE.cast(DoubleVector.broadcast(DOUBLES, accumulates ? 1 : 0));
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
    for (int k = 0; k < end; k += 2) {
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
      if (k == end - 1) {
        break;
      }
      DoubleVector v8 = DOUBLE.cast(DOUBLES.fromArray(panel, k * (4 * LONG_LANES) + column + 4 * LONG_LANES));
      DoubleVector v9 = DOUBLE.cast(DOUBLES.fromArray(panel, k * (4 * LONG_LANES) + column + 5 * LONG_LANES));
      DoubleVector v10 = DOUBLE.cast(DoubleVector.broadcast(DOUBLES, left[k + row + 1]));
      s0x0 = v10.fma(v8, DOUBLE.cast(s0x0));
      s0x1 = v10.fma(v9, DOUBLE.cast(s0x1));
      DoubleVector v11 = DOUBLE.cast(DoubleVector.broadcast(DOUBLES, left[k + row + 1 + PackedDoubleKernels.PITCH]));
      s1x0 = v11.fma(v8, DOUBLE.cast(s1x0));
      s1x1 = v11.fma(v9, DOUBLE.cast(s1x1));
      DoubleVector v12 = DOUBLE.cast(DoubleVector.broadcast(DOUBLES, left[k + row + 1 + 2 * PackedDoubleKernels.PITCH]));
      s2x0 = v12.fma(v8, DOUBLE.cast(s2x0));
      s2x1 = v12.fma(v9, DOUBLE.cast(s2x1));
      DoubleVector v13 = DOUBLE.cast(DoubleVector.broadcast(DOUBLES, left[k + row + 1 + 3 * PackedDoubleKernels.PITCH]));
      s3x0 = v13.fma(v8, DOUBLE.cast(s3x0));
      s3x1 = v13.fma(v9, DOUBLE.cast(s3x1));
      DoubleVector v14 = DOUBLE.cast(DoubleVector.broadcast(DOUBLES, left[k + row + 1 + 4 * PackedDoubleKernels.PITCH]));
      s4x0 = v14.fma(v8, DOUBLE.cast(s4x0));
      s4x1 = v14.fma(v9, DOUBLE.cast(s4x1));
      DoubleVector v15 = DOUBLE.cast(DoubleVector.broadcast(DOUBLES, left[k + row + 1 + 5 * PackedDoubleKernels.PITCH]));
      s5x0 = v15.fma(v8, DOUBLE.cast(s5x0));
      s5x1 = v15.fma(v9, DOUBLE.cast(s5x1));
    }
    DoubleVector v16 = DOUBLE.cast(DOUBLES.fromArray(sums, to));
    DoubleVector v17 = v16.fma(c1, DOUBLE.cast(s0x0));
    DOUBLE.cast(v17).intoArray(sums, to);
    DoubleVector v18 = DOUBLE.cast(DOUBLES.fromArray(sums, to + 5 * PackedDoubleKernels.PACKED_PITCH + LONG_LANES));
    DoubleVector v19 = v18.fma(c1, DOUBLE.cast(s5x1));
    DOUBLE.cast(v19).intoArray(sums, to + 5 * PackedDoubleKernels.PACKED_PITCH + LONG_LANES);
    DoubleVector v20 = DOUBLE.cast(DOUBLES.fromArray(sums, to + 5 * PackedDoubleKernels.PACKED_PITCH));
    DoubleVector v21 = v20.fma(c1, DOUBLE.cast(s5x0));
    DOUBLE.cast(v21).intoArray(sums, to + 5 * PackedDoubleKernels.PACKED_PITCH);
    DoubleVector v22 = DOUBLE.cast(DOUBLES.fromArray(sums, to + 4 * PackedDoubleKernels.PACKED_PITCH + LONG_LANES));
    DoubleVector v23 = v22.fma(c1, DOUBLE.cast(s4x1));
    DOUBLE.cast(v23).intoArray(sums, to + 4 * PackedDoubleKernels.PACKED_PITCH + LONG_LANES);
    DoubleVector v24 = DOUBLE.cast(DOUBLES.fromArray(sums, to + 4 * PackedDoubleKernels.PACKED_PITCH));
    DoubleVector v25 = v24.fma(c1, DOUBLE.cast(s4x0));
    DOUBLE.cast(v25).intoArray(sums, to + 4 * PackedDoubleKernels.PACKED_PITCH);
    DoubleVector v26 = DOUBLE.cast(DOUBLES.fromArray(sums, to + 3 * PackedDoubleKernels.PACKED_PITCH + LONG_LANES));
    DoubleVector v27 = v26.fma(c1, DOUBLE.cast(s3x1));
    DOUBLE.cast(v27).intoArray(sums, to + 3 * PackedDoubleKernels.PACKED_PITCH + LONG_LANES);
    DoubleVector v28 = DOUBLE.cast(DOUBLES.fromArray(sums, to + 3 * PackedDoubleKernels.PACKED_PITCH));
    DoubleVector v29 = v28.fma(c1, DOUBLE.cast(s3x0));
    DOUBLE.cast(v29).intoArray(sums, to + 3 * PackedDoubleKernels.PACKED_PITCH);
    DoubleVector v30 = DOUBLE.cast(DOUBLES.fromArray(sums, to + 2 * PackedDoubleKernels.PACKED_PITCH + LONG_LANES));
    DoubleVector v31 = v30.fma(c1, DOUBLE.cast(s2x1));
    DOUBLE.cast(v31).intoArray(sums, to + 2 * PackedDoubleKernels.PACKED_PITCH + LONG_LANES);
    DoubleVector v32 = DOUBLE.cast(DOUBLES.fromArray(sums, to + 2 * PackedDoubleKernels.PACKED_PITCH));
    DoubleVector v33 = v32.fma(c1, DOUBLE.cast(s2x0));
    DOUBLE.cast(v33).intoArray(sums, to + 2 * PackedDoubleKernels.PACKED_PITCH);
    DoubleVector v34 = DOUBLE.cast(DOUBLES.fromArray(sums, to + PackedDoubleKernels.PACKED_PITCH + LONG_LANES));
    DoubleVector v35 = v34.fma(c1, DOUBLE.cast(s1x1));
    DOUBLE.cast(v35).intoArray(sums, to + PackedDoubleKernels.PACKED_PITCH + LONG_LANES);
    DoubleVector v36 = DOUBLE.cast(DOUBLES.fromArray(sums, to + PackedDoubleKernels.PACKED_PITCH));
    DoubleVector v37 = v36.fma(c1, DOUBLE.cast(s1x0));
    DOUBLE.cast(v37).intoArray(sums, to + PackedDoubleKernels.PACKED_PITCH);
    DoubleVector v38 = DOUBLE.cast(DOUBLES.fromArray(sums, to + LONG_LANES));
    DoubleVector v39 = v38.fma(c1, DOUBLE.cast(s0x1));
    DOUBLE.cast(v39).intoArray(sums, to + LONG_LANES);
  }

  @Override
  public void warmUp(SampleOperands s, int[] trips) {
    for (int n : trips) {
      run(s.doubles, 0, s.zeros, 0, s.doubles, 0, Math.max(1, 7 * n - 7), n, s.doubles, 0, n == 2, 1);
    }
  }
}
