// Generated from KernelTable.java; docs/kernels.md says how. Do not edit.
package dev.octet.internal.vector.generated;

import static dev.octet.internal.vector.Species.FLOAT;
import static dev.octet.internal.vector.Species.FLOATS;
import static dev.octet.internal.vector.Species.INT;
import static dev.octet.internal.vector.Species.INTS;
import static dev.octet.internal.vector.Species.LANES;
import dev.octet.internal.kernel.micro.NibbleKernel;
import dev.octet.internal.kernel.micro.NibbleScaleKernel;
import dev.octet.internal.kernel.micro.SampleOperands;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;

/** Scales the sums of ASYMMETRIC weights. */
final class ScaleAsymmetric extends NibbleScaleKernel {
  @Override
  public void run(int[] sums, int sumsAt, int rows, int first, int groups, float[] terms, int termsAt, int termPitch, int blockShift, float[] scales, int scalesAt, float[] offsets, float[] out, int outAt) {
    if (KernelWarmUp.isEmpty(rows)) {
      return;
    }
    for (int row = 0; row < rows; row++) {
      int from = sumsAt + row * (NibbleKernel.PANEL_GROUPS * 4 * LANES);
      int term = termsAt + row * termPitch + 2 * first;
      int to = outAt + row * (4 * LANES);
      FloatVector v0 = FLOAT.cast(FLOATS.fromArray(out, to));
      FloatVector s0 = v0;
      FloatVector v1 = FLOAT.cast(FLOATS.fromArray(out, to + LANES));
      FloatVector s1 = v1;
      FloatVector v2 = FLOAT.cast(FLOATS.fromArray(out, to + 2 * LANES));
      FloatVector s2 = v2;
      FloatVector v3 = FLOAT.cast(FLOATS.fromArray(out, to + 3 * LANES));
      FloatVector s3 = v3;
      for (int group = 0; group < groups; group++) {
        int at = scalesAt + ((first + group) >> blockShift) * (4 * LANES);
        IntVector v4 = INT.cast(INTS.fromArray(sums, group * (4 * LANES) + from));
        IntVector v5 = INT.cast(v4.lanewise(VectorOperators.LSHL, 16));
        IntVector v6 = INT.cast(v5.lanewise(VectorOperators.ASHR, 16));
        IntVector v7 = INT.cast(v4.lanewise(VectorOperators.ASHR, 16));
        IntVector v8 = INT.cast(INTS.fromArray(sums, group * (4 * LANES) + from + LANES));
        IntVector v9 = INT.cast(v8.lanewise(VectorOperators.LSHL, 16));
        IntVector v10 = INT.cast(v9.lanewise(VectorOperators.ASHR, 16));
        IntVector v11 = INT.cast(v8.lanewise(VectorOperators.ASHR, 16));
        FloatVector v12 = FLOAT.cast(FloatVector.broadcast(FLOATS, terms[group * 2 + term]));
        FloatVector v13 = FLOAT.cast(FloatVector.broadcast(FLOATS, terms[group * 2 + term + 1]));
        FloatVector v14 = FLOAT.cast(v6.convert(VectorOperators.I2F, 0));
        FloatVector v15 = FLOAT.cast(FLOATS.fromArray(offsets, at));
        FloatVector v16 = v15.fma(v13, v14);
        FloatVector v17 = FLOAT.cast(FLOATS.fromArray(scales, at));
        FloatVector v18 = v12.mul(v17);
        s0 = FLOAT.cast(v16).fma(FLOAT.cast(v18), FLOAT.cast(s0));
        FloatVector v19 = FLOAT.cast(v11.convert(VectorOperators.I2F, 0));
        FloatVector v20 = FLOAT.cast(FLOATS.fromArray(offsets, at + 3 * LANES));
        FloatVector v21 = v20.fma(v13, v19);
        FloatVector v22 = FLOAT.cast(FLOATS.fromArray(scales, at + 3 * LANES));
        FloatVector v23 = v12.mul(v22);
        s3 = FLOAT.cast(v21).fma(FLOAT.cast(v23), FLOAT.cast(s3));
        FloatVector v24 = FLOAT.cast(v10.convert(VectorOperators.I2F, 0));
        FloatVector v25 = FLOAT.cast(FLOATS.fromArray(offsets, at + 2 * LANES));
        FloatVector v26 = v25.fma(v13, v24);
        FloatVector v27 = FLOAT.cast(FLOATS.fromArray(scales, at + 2 * LANES));
        FloatVector v28 = v12.mul(v27);
        s2 = FLOAT.cast(v26).fma(FLOAT.cast(v28), FLOAT.cast(s2));
        FloatVector v29 = FLOAT.cast(v7.convert(VectorOperators.I2F, 0));
        FloatVector v30 = FLOAT.cast(FLOATS.fromArray(offsets, at + LANES));
        FloatVector v31 = v30.fma(v13, v29);
        FloatVector v32 = FLOAT.cast(FLOATS.fromArray(scales, at + LANES));
        FloatVector v33 = v12.mul(v32);
        s1 = FLOAT.cast(v31).fma(FLOAT.cast(v33), FLOAT.cast(s1));
      }
      FLOAT.cast(s0).intoArray(out, to);
      FLOAT.cast(s1).intoArray(out, to + LANES);
      FLOAT.cast(s2).intoArray(out, to + 2 * LANES);
      FLOAT.cast(s3).intoArray(out, to + 3 * LANES);
    }
  }

  @Override
  public void warmUp(SampleOperands s, int[] trips) {
    for (int n : trips) {
      run(s.ints, 0, n, 0, 3 * n, s.floats, 0, 0, 0, s.floats, 0, s.floats, s.floats, 0);
    }
  }
}
