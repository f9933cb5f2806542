// Generated from KernelTable.java; docs/kernels.md says how. Do not edit.
package dev.octet.internal.vector.generated;

import static dev.octet.internal.vector.Species.FLOAT;
import static dev.octet.internal.vector.Species.FLOATS;
import static dev.octet.internal.vector.Species.INT;
import static dev.octet.internal.vector.Species.INTS;
import static dev.octet.internal.vector.Species.LANES;
import static dev.octet.internal.vector.Species.SHORT;
import static dev.octet.internal.vector.Species.SHORTS;
import dev.octet.internal.kernel.int8.Accumulators;
import dev.octet.internal.kernel.int8.Int8GemmKernels;
import dev.octet.internal.kernel.micro.FloatTiles;
import dev.octet.internal.kernel.micro.GemmKernel;
import dev.octet.internal.kernel.micro.SampleOperands;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorOperators;

/** 4 rows by 2 vectors of INT16, for 16 registers. */
final class Int16Sums4x2In16 extends GemmKernel {
  Int16Sums4x2In16() {
    super(4, 2);
  }

  @Override
  public void run(Object leftArray, int leftAt, int[] offsets, int offsetAt, Object panelArray, int panelAt, int depth, int repeats, Object sumArray, int sumAt, boolean accumulates, float alpha) {
    if (KernelWarmUp.isEmpty(repeats)) {
      return;
    }
    int[] left = (int[]) leftArray;
    int[] panel = (int[]) panelArray;
    int[] sums = (int[]) sumArray;
    int end = Math.min(depth, FloatTiles.MOST_DEPTH);
    ShortVector c0 = SHORT.cast(ShortVector.zero(SHORTS));
    for (int repeat = 0; repeat < repeats; repeat++) {
      int row = leftAt + repeat * end;
      int column = panelAt + repeat * end * 2 * LANES;
      int to = sumAt;
      ShortVector s0x0 = c0;
      ShortVector s0x1 = c0;
      ShortVector s1x0 = c0;
      ShortVector s1x1 = c0;
      ShortVector s2x0 = c0;
      ShortVector s2x1 = c0;
      ShortVector s3x0 = c0;
      ShortVector s3x1 = c0;
      for (int k = 0; k < end; k++) {
        IntVector v0 = INT.cast(INTS.fromArray(panel, k * (2 * LANES) + column));
        ShortVector v1 = SHORT.cast(v0.reinterpretAsShorts());
        IntVector v2 = INT.cast(INTS.fromArray(panel, k * (2 * LANES) + column + LANES));
        ShortVector v3 = SHORT.cast(v2.reinterpretAsShorts());
        IntVector v4 = INT.cast(IntVector.broadcast(INTS, left[k + row]));
        ShortVector v5 = SHORT.cast(v4.reinterpretAsShorts());
        ShortVector v6 = v5.mul(v1);
        s0x0 = SHORT.cast(v6).add(SHORT.cast(s0x0));
        ShortVector v7 = v5.mul(v3);
        s0x1 = SHORT.cast(v7).add(SHORT.cast(s0x1));
        IntVector v8 = INT.cast(IntVector.broadcast(INTS, left[k + row + Int8GemmKernels.INT16_PITCH]));
        ShortVector v9 = SHORT.cast(v8.reinterpretAsShorts());
        ShortVector v10 = v9.mul(v1);
        s1x0 = SHORT.cast(v10).add(SHORT.cast(s1x0));
        ShortVector v11 = v9.mul(v3);
        s1x1 = SHORT.cast(v11).add(SHORT.cast(s1x1));
        IntVector v12 = INT.cast(IntVector.broadcast(INTS, left[k + row + 2 * Int8GemmKernels.INT16_PITCH]));
        ShortVector v13 = SHORT.cast(v12.reinterpretAsShorts());
        ShortVector v14 = v13.mul(v1);
        s2x0 = SHORT.cast(v14).add(SHORT.cast(s2x0));
        ShortVector v15 = v13.mul(v3);
        s2x1 = SHORT.cast(v15).add(SHORT.cast(s2x1));
        IntVector v16 = INT.cast(IntVector.broadcast(INTS, left[k + row + 3 * Int8GemmKernels.INT16_PITCH]));
        ShortVector v17 = SHORT.cast(v16.reinterpretAsShorts());
        ShortVector v18 = v17.mul(v1);
        s3x0 = SHORT.cast(v18).add(SHORT.cast(s3x0));
        ShortVector v19 = v17.mul(v3);
        s3x1 = SHORT.cast(v19).add(SHORT.cast(s3x1));
      }
      IntVector v20 = INT.cast(SHORT.cast(s0x0).reinterpretAsInts());
      IntVector v21 = INT.cast(v20.lanewise(VectorOperators.LSHL, 16));
      IntVector v22 = INT.cast(v21.lanewise(VectorOperators.ASHR, 16));
      IntVector v23 = INT.cast(v20.lanewise(VectorOperators.ASHR, 16));
      IntVector v24 = v22.add(v23);
      IntVector v25 = INT.cast(INTS.fromArray(sums, to));
      IntVector v26 = INT.cast(v24).add(v25);
      INT.cast(v26).intoArray(sums, to);
      IntVector v27 = INT.cast(SHORT.cast(s3x1).reinterpretAsInts());
      IntVector v28 = INT.cast(v27.lanewise(VectorOperators.LSHL, 16));
      IntVector v29 = INT.cast(v28.lanewise(VectorOperators.ASHR, 16));
      IntVector v30 = INT.cast(v27.lanewise(VectorOperators.ASHR, 16));
      IntVector v31 = v29.add(v30);
      IntVector v32 = INT.cast(INTS.fromArray(sums, to + 3 * Accumulators.STRIDE + LANES));
      // These compile to nothing; the generator's InliningCutoff says why.
      FloatVector unused = FLOAT.cast(FloatVector.broadcast(FLOATS, 1));
      unused = FLOAT.cast(unused.add(unused));
      unused = FLOAT.cast(unused.add(unused));
      unused = FLOAT.cast(unused.add(unused));
      unused = FLOAT.cast(unused.add(unused));
      unused = FLOAT.cast(unused.add(unused));
      unused = FLOAT.cast(unused.add(unused));
      unused = FLOAT.cast(unused.add(unused));
      unused = FLOAT.cast(unused.add(unused));
      unused = FLOAT.cast(unused.add(unused));
      unused = FLOAT.cast(unused.add(unused));
      IntVector v33 = INT.cast(v31).add(v32);
      INT.cast(v33).intoArray(sums, to + 3 * Accumulators.STRIDE + LANES);
      IntVector v34 = INT.cast(SHORT.cast(s3x0).reinterpretAsInts());
      IntVector v35 = INT.cast(v34.lanewise(VectorOperators.LSHL, 16));
      IntVector v36 = INT.cast(v35.lanewise(VectorOperators.ASHR, 16));
      IntVector v37 = INT.cast(v34.lanewise(VectorOperators.ASHR, 16));
      IntVector v38 = v36.add(v37);
      IntVector v39 = INT.cast(INTS.fromArray(sums, to + 3 * Accumulators.STRIDE));
      IntVector v40 = INT.cast(v38).add(v39);
      INT.cast(v40).intoArray(sums, to + 3 * Accumulators.STRIDE);
      IntVector v41 = INT.cast(SHORT.cast(s2x1).reinterpretAsInts());
      IntVector v42 = INT.cast(v41.lanewise(VectorOperators.LSHL, 16));
      IntVector v43 = INT.cast(v42.lanewise(VectorOperators.ASHR, 16));
      IntVector v44 = INT.cast(v41.lanewise(VectorOperators.ASHR, 16));
      IntVector v45 = v43.add(v44);
      IntVector v46 = INT.cast(INTS.fromArray(sums, to + 2 * Accumulators.STRIDE + LANES));
      IntVector v47 = INT.cast(v45).add(v46);
      INT.cast(v47).intoArray(sums, to + 2 * Accumulators.STRIDE + LANES);
      IntVector v48 = INT.cast(SHORT.cast(s2x0).reinterpretAsInts());
      IntVector v49 = INT.cast(v48.lanewise(VectorOperators.LSHL, 16));
      IntVector v50 = INT.cast(v49.lanewise(VectorOperators.ASHR, 16));
      IntVector v51 = INT.cast(v48.lanewise(VectorOperators.ASHR, 16));
      IntVector v52 = v50.add(v51);
      IntVector v53 = INT.cast(INTS.fromArray(sums, to + 2 * Accumulators.STRIDE));
      IntVector v54 = INT.cast(v52).add(v53);
      INT.cast(v54).intoArray(sums, to + 2 * Accumulators.STRIDE);
      IntVector v55 = INT.cast(SHORT.cast(s1x1).reinterpretAsInts());
      IntVector v56 = INT.cast(v55.lanewise(VectorOperators.LSHL, 16));
      IntVector v57 = INT.cast(v56.lanewise(VectorOperators.ASHR, 16));
      IntVector v58 = INT.cast(v55.lanewise(VectorOperators.ASHR, 16));
      IntVector v59 = v57.add(v58);
      IntVector v60 = INT.cast(INTS.fromArray(sums, to + Accumulators.STRIDE + LANES));
      IntVector v61 = INT.cast(v59).add(v60);
      INT.cast(v61).intoArray(sums, to + Accumulators.STRIDE + LANES);
      IntVector v62 = INT.cast(SHORT.cast(s1x0).reinterpretAsInts());
      IntVector v63 = INT.cast(v62.lanewise(VectorOperators.LSHL, 16));
      IntVector v64 = INT.cast(v63.lanewise(VectorOperators.ASHR, 16));
      IntVector v65 = INT.cast(v62.lanewise(VectorOperators.ASHR, 16));
      IntVector v66 = v64.add(v65);
      IntVector v67 = INT.cast(INTS.fromArray(sums, to + Accumulators.STRIDE));
      IntVector v68 = INT.cast(v66).add(v67);
      INT.cast(v68).intoArray(sums, to + Accumulators.STRIDE);
      IntVector v69 = INT.cast(SHORT.cast(s0x1).reinterpretAsInts());
      IntVector v70 = INT.cast(v69.lanewise(VectorOperators.LSHL, 16));
      IntVector v71 = INT.cast(v70.lanewise(VectorOperators.ASHR, 16));
      IntVector v72 = INT.cast(v69.lanewise(VectorOperators.ASHR, 16));
      IntVector v73 = v71.add(v72);
      IntVector v74 = INT.cast(INTS.fromArray(sums, to + LANES));
      IntVector v75 = INT.cast(v73).add(v74);
      INT.cast(v75).intoArray(sums, to + LANES);
    }
  }

  @Override
  public void warmUp(SampleOperands s, int[] trips) {
    for (int n : trips) {
      run(s.ints, 0, s.zeros, 0, s.ints, 0, Math.max(1, 7 * n - 7), n, s.ints, 0, n == 2, 1);
    }
  }
}
