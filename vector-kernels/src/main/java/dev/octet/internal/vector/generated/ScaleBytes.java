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

/** Scales the sums of BYTES weights. */
final class ScaleBytes extends NibbleScaleKernel {
  @Override
  public void run(int[] sums, int sumsAt, int rows, int first, int groups, float[] terms, int termsAt, int termPitch, int blockShift, float[] scales, int scalesAt, float[] offsets, float[] out, int outAt) {
    if (KernelWarmUp.isEmpty(rows)) {
      return;
    }
    for (int row = 0; row < rows; row++) {
      int from = sumsAt + row * (NibbleKernel.PANEL_GROUPS * 4 * LANES);
      int term = termsAt + row * termPitch + 2 * first;
      int to = outAt + row * (2 * LANES);
      FloatVector v0 = FLOAT.cast(FLOATS.fromArray(out, to));
      FloatVector s0 = v0;
      FloatVector v1 = FLOAT.cast(FLOATS.fromArray(out, to + LANES));
      FloatVector s1 = v1;
      for (int group = 0; group < groups; group++) {
        int at = scalesAt + ((first + group) >> blockShift) * (2 * LANES);
        IntVector v2 = INT.cast(INTS.fromArray(sums, group * (4 * LANES) + from));
        IntVector v3 = INT.cast(v2.lanewise(VectorOperators.LSHL, 16));
        IntVector v4 = INT.cast(v3.lanewise(VectorOperators.ASHR, 16));
        IntVector v5 = INT.cast(v2.lanewise(VectorOperators.ASHR, 16));
        IntVector v6 = INT.cast(INTS.fromArray(sums, group * (4 * LANES) + from + LANES));
        IntVector v7 = INT.cast(v6.lanewise(VectorOperators.LSHL, 16));
        IntVector v8 = INT.cast(v7.lanewise(VectorOperators.ASHR, 16));
        IntVector v9 = INT.cast(v6.lanewise(VectorOperators.ASHR, 16));
        FloatVector v10 = FLOAT.cast(FloatVector.broadcast(FLOATS, terms[group * 2 + term]));
        FloatVector v11 = FLOAT.cast(FloatVector.broadcast(FLOATS, terms[group * 2 + term + 1]));
        IntVector v12 = INT.cast(v8.lanewise(VectorOperators.LSHL, 4));
        IntVector v13 = v12.add(v4);
        FloatVector v14 = FLOAT.cast(INT.cast(v13).convert(VectorOperators.I2F, 0));
        FloatVector v15 = FLOAT.cast(FLOATS.fromArray(offsets, at));
        FloatVector v16 = v15.fma(v11, v14);
        FloatVector v17 = FLOAT.cast(FLOATS.fromArray(scales, at));
        FloatVector v18 = v10.mul(v17);
        s0 = FLOAT.cast(v16).fma(FLOAT.cast(v18), FLOAT.cast(s0));
        IntVector v19 = INT.cast(v9.lanewise(VectorOperators.LSHL, 4));
        IntVector v20 = v19.add(v5);
        FloatVector v21 = FLOAT.cast(INT.cast(v20).convert(VectorOperators.I2F, 0));
        FloatVector v22 = FLOAT.cast(FLOATS.fromArray(offsets, at + LANES));
        FloatVector v23 = v22.fma(v11, v21);
        FloatVector v24 = FLOAT.cast(FLOATS.fromArray(scales, at + LANES));
        FloatVector v25 = v10.mul(v24);
        s1 = FLOAT.cast(v23).fma(FLOAT.cast(v25), FLOAT.cast(s1));
      }
      FLOAT.cast(s0).intoArray(out, to);
      FLOAT.cast(s1).intoArray(out, to + LANES);
    }
  }

  @Override
  public void warmUp(SampleOperands s, int[] trips) {
    for (int n : trips) {
      run(s.ints, 0, n, 0, 3 * n, s.floats, 0, 0, 0, s.floats, 0, s.floats, s.floats, 0);
    }
  }
}
