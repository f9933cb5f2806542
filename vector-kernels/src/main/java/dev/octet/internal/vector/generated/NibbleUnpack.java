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

/** The nibble kernel UNPACK. */
final class NibbleUnpack extends NibbleKernel {
  @Override
  public void run(int[] left, int leftAt, int[] weights, int weightsAt, int depth, int groups, int[] out) {
    if (KernelWarmUp.isEmpty(groups)) {
      return;
    }
    ShortVector c0 = SHORT.cast(ShortVector.broadcast(SHORTS, 15));
    ShortVector c1 = SHORT.cast(ShortVector.broadcast(SHORTS, MIDDLE));
    for (int k = 0; k < groups * depth >> 2; k++) {
      IntVector v0 = INT.cast(INTS.fromArray(left, k * (4 * LANES) + leftAt));
      ShortVector v1 = SHORT.cast(v0.reinterpretAsShorts());
      IntVector v2 = INT.cast(INTS.fromArray(left, k * (4 * LANES) + leftAt + LANES));
      ShortVector v3 = SHORT.cast(v2.reinterpretAsShorts());
      ShortVector v4 = v1.and(c0);
      ShortVector v5 = SHORT.cast(v4).sub(c1);
      IntVector v6 = INT.cast(SHORT.cast(v5).reinterpretAsInts());
      v6.intoArray(weights, k * (8 * LANES) + weightsAt);
      ShortVector v7 = v3.and(c0);
      ShortVector v8 = SHORT.cast(v7).sub(c1);
      IntVector v9 = INT.cast(SHORT.cast(v8).reinterpretAsInts());
      v9.intoArray(weights, k * (8 * LANES) + weightsAt + LANES);
      ShortVector v10 = SHORT.cast(v1.lanewise(VectorOperators.LSHR, 4));
      ShortVector v11 = v10.and(c0);
      ShortVector v12 = SHORT.cast(v11).sub(c1);
      IntVector v13 = INT.cast(SHORT.cast(v12).reinterpretAsInts());
      v13.intoArray(weights, k * (8 * LANES) + weightsAt + 2 * LANES);
      ShortVector v14 = SHORT.cast(v3.lanewise(VectorOperators.LSHR, 4));
      ShortVector v15 = v14.and(c0);
      ShortVector v16 = SHORT.cast(v15).sub(c1);
      IntVector v17 = INT.cast(SHORT.cast(v16).reinterpretAsInts());
      v17.intoArray(weights, k * (8 * LANES) + weightsAt + 3 * LANES);
      ShortVector v18 = SHORT.cast(v1.lanewise(VectorOperators.LSHR, 8));
      ShortVector v19 = v18.and(c0);
      ShortVector v20 = SHORT.cast(v19).sub(c1);
      IntVector v21 = INT.cast(SHORT.cast(v20).reinterpretAsInts());
      v21.intoArray(weights, k * (8 * LANES) + weightsAt + 4 * LANES);
      ShortVector v22 = SHORT.cast(v3.lanewise(VectorOperators.LSHR, 8));
      ShortVector v23 = v22.and(c0);
      ShortVector v24 = SHORT.cast(v23).sub(c1);
      IntVector v25 = INT.cast(SHORT.cast(v24).reinterpretAsInts());
      v25.intoArray(weights, k * (8 * LANES) + weightsAt + 5 * LANES);
      ShortVector v26 = SHORT.cast(v1.lanewise(VectorOperators.LSHR, 12));
      ShortVector v27 = v26.and(c0);
      ShortVector v28 = SHORT.cast(v27).sub(c1);
      IntVector v29 = INT.cast(SHORT.cast(v28).reinterpretAsInts());
      v29.intoArray(weights, k * (8 * LANES) + weightsAt + 6 * LANES);
      ShortVector v30 = SHORT.cast(v3.lanewise(VectorOperators.LSHR, 12));
      ShortVector v31 = v30.and(c0);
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
      ShortVector v32 = SHORT.cast(v31).sub(c1);
      IntVector v33 = INT.cast(SHORT.cast(v32).reinterpretAsInts());
      v33.intoArray(weights, k * (8 * LANES) + weightsAt + 7 * LANES);
    }
  }

  @Override
  public void warmUp(SampleOperands s, int[] trips) {
    for (int n : trips) {
      run(s.ints, 0, s.ints, 0, GROUP, n, s.ints);
    }
  }
}
