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

/** The nibble kernel TILE. */
final class NibbleTile extends NibbleKernel {
  @Override
  public void run(int[] left, int leftAt, int[] weights, int weightsAt, int depth, int groups, int[] out) {
    if (KernelWarmUp.isEmpty(groups)) {
      return;
    }
    int end = Math.min(depth, GROUP);
    ShortVector c0 = SHORT.cast(ShortVector.zero(SHORTS));
    for (int group = 0; group < groups; group++) {
      int row = leftAt + group * (TILE_ROWS * GROUP);
      int column = weightsAt + group * end * (2 * LANES);
      ShortVector s0 = c0;
      ShortVector s1 = c0;
      ShortVector s2 = c0;
      ShortVector s3 = c0;
      ShortVector s4 = c0;
      ShortVector s5 = c0;
      ShortVector s6 = c0;
      ShortVector s7 = c0;
      for (int k = 0; k < end; k += 2) {
        IntVector v0 = INT.cast(INTS.fromArray(weights, k * (2 * LANES) + column));
        ShortVector v1 = SHORT.cast(v0.reinterpretAsShorts());
        IntVector v2 = INT.cast(INTS.fromArray(weights, k * (2 * LANES) + column + LANES));
        ShortVector v3 = SHORT.cast(v2.reinterpretAsShorts());
        IntVector v4 = INT.cast(IntVector.broadcast(INTS, left[k + row]));
        ShortVector v5 = SHORT.cast(v4.reinterpretAsShorts());
        ShortVector v6 = v5.mul(v1);
        s0 = SHORT.cast(v6).add(SHORT.cast(s0));
        ShortVector v7 = v5.mul(v3);
        s1 = SHORT.cast(v7).add(SHORT.cast(s1));
        IntVector v8 = INT.cast(IntVector.broadcast(INTS, left[k + row + 32]));
        ShortVector v9 = SHORT.cast(v8.reinterpretAsShorts());
        ShortVector v10 = v9.mul(v1);
        s2 = SHORT.cast(v10).add(SHORT.cast(s2));
        ShortVector v11 = v9.mul(v3);
        s3 = SHORT.cast(v11).add(SHORT.cast(s3));
        IntVector v12 = INT.cast(IntVector.broadcast(INTS, left[k + row + 64]));
        ShortVector v13 = SHORT.cast(v12.reinterpretAsShorts());
        ShortVector v14 = v13.mul(v1);
        s4 = SHORT.cast(v14).add(SHORT.cast(s4));
        ShortVector v15 = v13.mul(v3);
        s5 = SHORT.cast(v15).add(SHORT.cast(s5));
        IntVector v16 = INT.cast(IntVector.broadcast(INTS, left[k + row + 96]));
        ShortVector v17 = SHORT.cast(v16.reinterpretAsShorts());
        ShortVector v18 = v17.mul(v1);
        s6 = SHORT.cast(v18).add(SHORT.cast(s6));
        ShortVector v19 = v17.mul(v3);
        s7 = SHORT.cast(v19).add(SHORT.cast(s7));
        if (k == end - 1) {
          break;
        }
        IntVector v20 = INT.cast(INTS.fromArray(weights, k * (2 * LANES) + column + 2 * LANES));
        ShortVector v21 = SHORT.cast(v20.reinterpretAsShorts());
        IntVector v22 = INT.cast(INTS.fromArray(weights, k * (2 * LANES) + column + 2 * LANES + LANES));
        ShortVector v23 = SHORT.cast(v22.reinterpretAsShorts());
        IntVector v24 = INT.cast(IntVector.broadcast(INTS, left[k + row + 1]));
        ShortVector v25 = SHORT.cast(v24.reinterpretAsShorts());
        ShortVector v26 = v25.mul(v21);
        s0 = SHORT.cast(v26).add(SHORT.cast(s0));
        ShortVector v27 = v25.mul(v23);
        s1 = SHORT.cast(v27).add(SHORT.cast(s1));
        IntVector v28 = INT.cast(IntVector.broadcast(INTS, left[k + row + 33]));
        ShortVector v29 = SHORT.cast(v28.reinterpretAsShorts());
        ShortVector v30 = v29.mul(v21);
        s2 = SHORT.cast(v30).add(SHORT.cast(s2));
        ShortVector v31 = v29.mul(v23);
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
        s3 = SHORT.cast(v31).add(SHORT.cast(s3));
        IntVector v32 = INT.cast(IntVector.broadcast(INTS, left[k + row + 65]));
        ShortVector v33 = SHORT.cast(v32.reinterpretAsShorts());
        ShortVector v34 = v33.mul(v21);
        s4 = SHORT.cast(v34).add(SHORT.cast(s4));
        ShortVector v35 = v33.mul(v23);
        s5 = SHORT.cast(v35).add(SHORT.cast(s5));
        IntVector v36 = INT.cast(IntVector.broadcast(INTS, left[k + row + 97]));
        ShortVector v37 = SHORT.cast(v36.reinterpretAsShorts());
        ShortVector v38 = v37.mul(v21);
        s6 = SHORT.cast(v38).add(SHORT.cast(s6));
        ShortVector v39 = v37.mul(v23);
        s7 = SHORT.cast(v39).add(SHORT.cast(s7));
      }
      IntVector v40 = INT.cast(SHORT.cast(s0).reinterpretAsInts());
      v40.intoArray(out, group * (4 * LANES));
      IntVector v41 = INT.cast(SHORT.cast(s7).reinterpretAsInts());
      v41.intoArray(out, group * (4 * LANES) + 97 * LANES);
      IntVector v42 = INT.cast(SHORT.cast(s6).reinterpretAsInts());
      v42.intoArray(out, group * (4 * LANES) + 96 * LANES);
      IntVector v43 = INT.cast(SHORT.cast(s5).reinterpretAsInts());
      v43.intoArray(out, group * (4 * LANES) + 65 * LANES);
      IntVector v44 = INT.cast(SHORT.cast(s4).reinterpretAsInts());
      v44.intoArray(out, group * (4 * LANES) + 64 * LANES);
      IntVector v45 = INT.cast(SHORT.cast(s3).reinterpretAsInts());
      v45.intoArray(out, group * (4 * LANES) + 33 * LANES);
      IntVector v46 = INT.cast(SHORT.cast(s2).reinterpretAsInts());
      v46.intoArray(out, group * (4 * LANES) + 32 * LANES);
      IntVector v47 = INT.cast(SHORT.cast(s1).reinterpretAsInts());
      v47.intoArray(out, group * (4 * LANES) + LANES);
    }
  }

  @Override
  public void warmUp(SampleOperands s, int[] trips) {
    for (int n : trips) {
      run(s.ints, 0, s.ints, 0, GROUP, n, s.ints);
    }
  }
}
