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

/** 8 rows by 2 vectors of INT16, for 32 registers. */
final class Int16Sums8x2In32 extends GemmKernel {
  Int16Sums8x2In32() {
    super(8, 2);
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
    int spare = sums.length - SPARE_ROWS * Accumulators.STRIDE + ((sumAt - sums.length) & (LANES - 1));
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
      ShortVector s4x0 = c0;
      ShortVector s4x1 = c0;
      ShortVector s5x0 = c0;
      ShortVector s5x1 = c0;
      ShortVector s6x0 = c0;
      ShortVector s6x1 = c0;
      ShortVector s7x0 = c0;
      ShortVector s7x1 = c0;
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
        IntVector v20 = INT.cast(IntVector.broadcast(INTS, left[k + row + 4 * Int8GemmKernels.INT16_PITCH]));
        ShortVector v21 = SHORT.cast(v20.reinterpretAsShorts());
        ShortVector v22 = v21.mul(v1);
        s4x0 = SHORT.cast(v22).add(SHORT.cast(s4x0));
        ShortVector v23 = v21.mul(v3);
        s4x1 = SHORT.cast(v23).add(SHORT.cast(s4x1));
        IntVector v24 = INT.cast(IntVector.broadcast(INTS, left[k + row + 5 * Int8GemmKernels.INT16_PITCH]));
        ShortVector v25 = SHORT.cast(v24.reinterpretAsShorts());
        ShortVector v26 = v25.mul(v1);
        s5x0 = SHORT.cast(v26).add(SHORT.cast(s5x0));
        ShortVector v27 = v25.mul(v3);
        s5x1 = SHORT.cast(v27).add(SHORT.cast(s5x1));
        IntVector v28 = INT.cast(IntVector.broadcast(INTS, left[k + row + 6 * Int8GemmKernels.INT16_PITCH]));
        ShortVector v29 = SHORT.cast(v28.reinterpretAsShorts());
        ShortVector v30 = v29.mul(v1);
        s6x0 = SHORT.cast(v30).add(SHORT.cast(s6x0));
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
        ShortVector v31 = v29.mul(v3);
        s6x1 = SHORT.cast(v31).add(SHORT.cast(s6x1));
        IntVector v32 = INT.cast(IntVector.broadcast(INTS, left[k + row + 7 * Int8GemmKernels.INT16_PITCH]));
        ShortVector v33 = SHORT.cast(v32.reinterpretAsShorts());
        ShortVector v34 = v33.mul(v1);
        s7x0 = SHORT.cast(v34).add(SHORT.cast(s7x0));
        ShortVector v35 = v33.mul(v3);
        s7x1 = SHORT.cast(v35).add(SHORT.cast(s7x1));
      }
      int target = to;
      to = spare;
      IntVector v36 = INT.cast(SHORT.cast(s0x0).reinterpretAsInts());
      v36.intoArray(sums, to);
      IntVector v37 = INT.cast(SHORT.cast(s7x1).reinterpretAsInts());
      v37.intoArray(sums, to + 7 * Accumulators.STRIDE + LANES);
      IntVector v38 = INT.cast(SHORT.cast(s7x0).reinterpretAsInts());
      v38.intoArray(sums, to + 7 * Accumulators.STRIDE);
      IntVector v39 = INT.cast(SHORT.cast(s6x1).reinterpretAsInts());
      v39.intoArray(sums, to + 6 * Accumulators.STRIDE + LANES);
      IntVector v40 = INT.cast(SHORT.cast(s6x0).reinterpretAsInts());
      v40.intoArray(sums, to + 6 * Accumulators.STRIDE);
      IntVector v41 = INT.cast(SHORT.cast(s5x1).reinterpretAsInts());
      v41.intoArray(sums, to + 5 * Accumulators.STRIDE + LANES);
      IntVector v42 = INT.cast(SHORT.cast(s5x0).reinterpretAsInts());
      v42.intoArray(sums, to + 5 * Accumulators.STRIDE);
      IntVector v43 = INT.cast(SHORT.cast(s4x1).reinterpretAsInts());
      v43.intoArray(sums, to + 4 * Accumulators.STRIDE + LANES);
      IntVector v44 = INT.cast(SHORT.cast(s4x0).reinterpretAsInts());
      v44.intoArray(sums, to + 4 * Accumulators.STRIDE);
      IntVector v45 = INT.cast(SHORT.cast(s3x1).reinterpretAsInts());
      v45.intoArray(sums, to + 3 * Accumulators.STRIDE + LANES);
      IntVector v46 = INT.cast(SHORT.cast(s3x0).reinterpretAsInts());
      v46.intoArray(sums, to + 3 * Accumulators.STRIDE);
      IntVector v47 = INT.cast(SHORT.cast(s2x1).reinterpretAsInts());
      v47.intoArray(sums, to + 2 * Accumulators.STRIDE + LANES);
      IntVector v48 = INT.cast(SHORT.cast(s2x0).reinterpretAsInts());
      v48.intoArray(sums, to + 2 * Accumulators.STRIDE);
      IntVector v49 = INT.cast(SHORT.cast(s1x1).reinterpretAsInts());
      v49.intoArray(sums, to + Accumulators.STRIDE + LANES);
      IntVector v50 = INT.cast(SHORT.cast(s1x0).reinterpretAsInts());
      v50.intoArray(sums, to + Accumulators.STRIDE);
      IntVector v51 = INT.cast(SHORT.cast(s0x1).reinterpretAsInts());
      v51.intoArray(sums, to + LANES);
      for (int i = 0; i < 8 * Accumulators.STRIDE; i += Accumulators.STRIDE) {
        IntVector v52 = INT.cast(INTS.fromArray(sums, i + spare));
        IntVector v53 = INT.cast(v52.lanewise(VectorOperators.LSHL, 16));
        IntVector v54 = INT.cast(v53.lanewise(VectorOperators.ASHR, 16));
        IntVector v55 = INT.cast(v52.lanewise(VectorOperators.ASHR, 16));
        IntVector v56 = v54.add(v55);
        IntVector v57 = INT.cast(INTS.fromArray(sums, i + target));
        IntVector v58 = INT.cast(v56).add(v57);
        INT.cast(v58).intoArray(sums, i + target);
        IntVector v59 = INT.cast(INTS.fromArray(sums, i + spare + LANES));
        IntVector v60 = INT.cast(v59.lanewise(VectorOperators.LSHL, 16));
        IntVector v61 = INT.cast(v60.lanewise(VectorOperators.ASHR, 16));
        IntVector v62 = INT.cast(v59.lanewise(VectorOperators.ASHR, 16));
        IntVector v63 = v61.add(v62);
        IntVector v64 = INT.cast(INTS.fromArray(sums, i + target + LANES));
        IntVector v65 = INT.cast(v63).add(v64);
        INT.cast(v65).intoArray(sums, i + target + LANES);
      }
    }
  }

  @Override
  public void warmUp(SampleOperands s, int[] trips) {
    for (int n : trips) {
      run(s.ints, 0, s.zeros, 0, s.ints, 0, Math.max(1, 7 * n - 7), n, s.ints, 0, n == 2, 1);
    }
  }
}
