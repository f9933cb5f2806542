// Generated from KernelTable.java; docs/kernels.md says how. Do not edit.
package dev.octet.internal.vector.generated;

import static dev.octet.internal.vector.Species.FLOAT;
import static dev.octet.internal.vector.Species.FLOATS;
import static dev.octet.internal.vector.Species.INT;
import static dev.octet.internal.vector.Species.INTS;
import static dev.octet.internal.vector.Species.LANES;
import dev.octet.internal.kernel.micro.FieldKernel;
import dev.octet.internal.kernel.micro.SampleOperands;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;

/** Makes floats of fields of UINT4. */
final class Uint4Fields extends FieldKernel {
  @Override
  public void run(int[] in, int from, int count, int middle, float[] out) {
    if (KernelWarmUp.isEmpty(count)) {
      return;
    }
    IntVector c0 = INT.cast(IntVector.broadcast(INTS, 0xF));
    IntVector c1 = INT.cast(IntVector.broadcast(INTS, middle));
    for (int i = 0; i < count; i += LANES) {
      IntVector v0 = INT.cast(INTS.fromArray(in, i + from));
      IntVector v1 = INT.cast(v0.lanewise(VectorOperators.LSHR, 0));
      IntVector v2 = v1.and(c0);
      IntVector v3 = INT.cast(v2).sub(c1);
      FloatVector v4 = FLOAT.cast(INT.cast(v3).convert(VectorOperators.I2F, 0));
      v4.intoArray(out, i * 8);
      IntVector v5 = INT.cast(v0.lanewise(VectorOperators.LSHR, 4));
      IntVector v6 = v5.and(c0);
      IntVector v7 = INT.cast(v6).sub(c1);
      FloatVector v8 = FLOAT.cast(INT.cast(v7).convert(VectorOperators.I2F, 0));
      v8.intoArray(out, i * 8 + LANES);
      IntVector v9 = INT.cast(v0.lanewise(VectorOperators.LSHR, 8));
      IntVector v10 = v9.and(c0);
      IntVector v11 = INT.cast(v10).sub(c1);
      FloatVector v12 = FLOAT.cast(INT.cast(v11).convert(VectorOperators.I2F, 0));
      v12.intoArray(out, i * 8 + 2 * LANES);
      IntVector v13 = INT.cast(v0.lanewise(VectorOperators.LSHR, 12));
      IntVector v14 = v13.and(c0);
      IntVector v15 = INT.cast(v14).sub(c1);
      FloatVector v16 = FLOAT.cast(INT.cast(v15).convert(VectorOperators.I2F, 0));
      v16.intoArray(out, i * 8 + 3 * LANES);
      IntVector v17 = INT.cast(v0.lanewise(VectorOperators.LSHR, 16));
      IntVector v18 = v17.and(c0);
      IntVector v19 = INT.cast(v18).sub(c1);
      FloatVector v20 = FLOAT.cast(INT.cast(v19).convert(VectorOperators.I2F, 0));
      v20.intoArray(out, i * 8 + 4 * LANES);
      IntVector v21 = INT.cast(v0.lanewise(VectorOperators.LSHR, 20));
      IntVector v22 = v21.and(c0);
      IntVector v23 = INT.cast(v22).sub(c1);
      FloatVector v24 = FLOAT.cast(INT.cast(v23).convert(VectorOperators.I2F, 0));
      v24.intoArray(out, i * 8 + 5 * LANES);
      IntVector v25 = INT.cast(v0.lanewise(VectorOperators.LSHR, 24));
      IntVector v26 = v25.and(c0);
      IntVector v27 = INT.cast(v26).sub(c1);
      FloatVector v28 = FLOAT.cast(INT.cast(v27).convert(VectorOperators.I2F, 0));
      v28.intoArray(out, i * 8 + 6 * LANES);
      IntVector v29 = INT.cast(v0.lanewise(VectorOperators.LSHR, 28));
      IntVector v30 = v29.and(c0);
      IntVector v31 = INT.cast(v30).sub(c1);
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
      FloatVector v32 = FLOAT.cast(INT.cast(v31).convert(VectorOperators.I2F, 0));
      v32.intoArray(out, i * 8 + 7 * LANES);
    }
  }

  @Override
  public void warmUp(SampleOperands s, int[] trips) {
    for (int n : trips) {
      run(s.zeros, 0, n * n * LANES, 0, s.floats);
    }
  }
}
