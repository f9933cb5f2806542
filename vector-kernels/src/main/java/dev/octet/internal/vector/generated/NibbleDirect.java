// Generated from KernelTable.java; docs/kernels.md says how. Do not edit.
package dev.octet.internal.vector.generated;

import static dev.octet.internal.vector.Species.FLOAT;
import static dev.octet.internal.vector.Species.FLOATS;
import static dev.octet.internal.vector.Species.INT;
import static dev.octet.internal.vector.Species.INTS;
import static dev.octet.internal.vector.Species.LANES;
import static dev.octet.internal.vector.Species.SHORT;
import static dev.octet.internal.vector.Species.SHORTS;
import dev.octet.internal.kernel.micro.NibbleKernel;
import dev.octet.internal.kernel.micro.SampleOperands;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorOperators;

/** The nibble kernel DIRECT. */
final class NibbleDirect extends NibbleKernel {
  @Override
  public void run(int[] left, int leftAt, int[] weights, int weightsAt, int depth, int groups, int[] out) {
    if (KernelWarmUp.isEmpty(groups)) {
      return;
    }
    int end = Math.min(depth, GROUP);
    int nibble = Math.min(depth, 4);
    ShortVector c0 = SHORT.cast(ShortVector.zero(SHORTS));
    for (int group = 0; group < groups; group++) {
      int row = leftAt + group * FACTOR_PITCH;
      int column = weightsAt + group * end * LANES;
      ShortVector s0 = c0;
      ShortVector s1 = c0;
      ShortVector s2 = c0;
      ShortVector s3 = c0;
      for (int k = 0; k < end; k += 4) {
        IntVector v0 = INT.cast(INTS.fromArray(weights, k * LANES + column));
        ShortVector v1 = SHORT.cast(v0.reinterpretAsShorts());
        IntVector v2 = INT.cast(INTS.fromArray(weights, k * LANES + column + LANES));
        ShortVector v3 = SHORT.cast(v2.reinterpretAsShorts());
        IntVector v4 = INT.cast(INTS.fromArray(weights, k * LANES + column + 2 * LANES));
        ShortVector v5 = SHORT.cast(v4.reinterpretAsShorts());
        IntVector v6 = INT.cast(INTS.fromArray(weights, k * LANES + column + 2 * LANES + LANES));
        ShortVector v7 = SHORT.cast(v6.reinterpretAsShorts());
        IntVector v8 = INT.cast(IntVector.broadcast(INTS, left[k + row]));
        ShortVector v9 = SHORT.cast(v8.reinterpretAsShorts());
        ShortVector v10 = v9.mul(v1);
        s0 = SHORT.cast(v10).add(SHORT.cast(s0));
        ShortVector v11 = v9.mul(v3);
        s1 = SHORT.cast(v11).add(SHORT.cast(s1));
        ShortVector v12 = v9.mul(v5);
        s2 = SHORT.cast(v12).add(SHORT.cast(s2));
        ShortVector v13 = v9.mul(v7);
        s3 = SHORT.cast(v13).add(SHORT.cast(s3));
        IntVector v14 = INT.cast(IntVector.broadcast(INTS, left[k + row + 1]));
        ShortVector v15 = SHORT.cast(v14.reinterpretAsShorts());
        ShortVector v16 = SHORT.cast(v1.lanewise(VectorOperators.LSHR, nibble));
        ShortVector v17 = v15.mul(v16);
        s0 = SHORT.cast(v17).add(SHORT.cast(s0));
        ShortVector v18 = SHORT.cast(v3.lanewise(VectorOperators.LSHR, nibble));
        ShortVector v19 = v15.mul(v18);
        s1 = SHORT.cast(v19).add(SHORT.cast(s1));
        ShortVector v20 = SHORT.cast(v5.lanewise(VectorOperators.LSHR, nibble));
        ShortVector v21 = v15.mul(v20);
        s2 = SHORT.cast(v21).add(SHORT.cast(s2));
        ShortVector v22 = SHORT.cast(v7.lanewise(VectorOperators.LSHR, nibble));
        ShortVector v23 = v15.mul(v22);
        s3 = SHORT.cast(v23).add(SHORT.cast(s3));
        IntVector v24 = INT.cast(IntVector.broadcast(INTS, left[k + row + 2]));
        ShortVector v25 = SHORT.cast(v24.reinterpretAsShorts());
        ShortVector v26 = SHORT.cast(v16.lanewise(VectorOperators.LSHR, nibble));
        ShortVector v27 = v25.mul(v26);
        s0 = SHORT.cast(v27).add(SHORT.cast(s0));
        ShortVector v28 = SHORT.cast(v18.lanewise(VectorOperators.LSHR, nibble));
        ShortVector v29 = v25.mul(v28);
        s1 = SHORT.cast(v29).add(SHORT.cast(s1));
        ShortVector v30 = SHORT.cast(v20.lanewise(VectorOperators.LSHR, nibble));
        ShortVector v31 = v25.mul(v30);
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
        s2 = SHORT.cast(v31).add(SHORT.cast(s2));
        ShortVector v32 = SHORT.cast(v22.lanewise(VectorOperators.LSHR, nibble));
        ShortVector v33 = v25.mul(v32);
        s3 = SHORT.cast(v33).add(SHORT.cast(s3));
        IntVector v34 = INT.cast(IntVector.broadcast(INTS, left[k + row + 3]));
        ShortVector v35 = SHORT.cast(v34.reinterpretAsShorts());
        ShortVector v36 = SHORT.cast(v26.lanewise(VectorOperators.LSHR, nibble));
        ShortVector v37 = v35.mul(v36);
        s0 = SHORT.cast(v37).add(SHORT.cast(s0));
        ShortVector v38 = SHORT.cast(v28.lanewise(VectorOperators.LSHR, nibble));
        ShortVector v39 = v35.mul(v38);
        s1 = SHORT.cast(v39).add(SHORT.cast(s1));
        ShortVector v40 = SHORT.cast(v30.lanewise(VectorOperators.LSHR, nibble));
        ShortVector v41 = v35.mul(v40);
        s2 = SHORT.cast(v41).add(SHORT.cast(s2));
        ShortVector v42 = SHORT.cast(v32.lanewise(VectorOperators.LSHR, nibble));
        ShortVector v43 = v35.mul(v42);
        s3 = SHORT.cast(v43).add(SHORT.cast(s3));
      }
      IntVector v44 = INT.cast(IntVector.broadcast(INTS, left[row + GROUP]));
      ShortVector v45 = SHORT.cast(v44.reinterpretAsShorts());
      ShortVector v46 = v45.add(SHORT.cast(s0));
      IntVector v47 = INT.cast(SHORT.cast(v46).reinterpretAsInts());
      v47.intoArray(out, group * (4 * LANES));
      ShortVector v48 = v45.add(SHORT.cast(s1));
      IntVector v49 = INT.cast(SHORT.cast(v48).reinterpretAsInts());
      v49.intoArray(out, group * (4 * LANES) + LANES);
      ShortVector v50 = v45.add(SHORT.cast(s2));
      IntVector v51 = INT.cast(SHORT.cast(v50).reinterpretAsInts());
      v51.intoArray(out, group * (4 * LANES) + 2 * LANES);
      ShortVector v52 = v45.add(SHORT.cast(s3));
      IntVector v53 = INT.cast(SHORT.cast(v52).reinterpretAsInts());
      v53.intoArray(out, group * (4 * LANES) + 3 * LANES);
    }
  }

  @Override
  public void warmUp(SampleOperands s, int[] trips) {
    for (int n : trips) {
      run(s.ints, 0, s.ints, 0, GROUP, n, s.ints);
    }
  }
}
