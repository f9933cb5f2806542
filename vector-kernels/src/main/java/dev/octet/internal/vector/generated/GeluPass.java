// Generated from KernelTable.java; docs/kernels.md says how. Do not edit.
package dev.octet.internal.vector.generated;

import static dev.octet.internal.vector.Species.FLOAT;
import static dev.octet.internal.vector.Species.FLOATS;
import static dev.octet.internal.vector.Species.INT;
import static dev.octet.internal.vector.Species.INTS;
import static dev.octet.internal.vector.Species.LANES;
import dev.octet.internal.kernel.micro.Pass;
import dev.octet.internal.kernel.micro.PassKernel;
import dev.octet.internal.kernel.micro.Rounding;
import dev.octet.internal.kernel.micro.SampleOperands;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import dev.octet.internal.math.FloatFunctions.Erf;
import dev.octet.internal.math.FloatFunctions;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;

/** The pass for {@code Formula.GELU}. */
final class GeluPass extends PassKernel {
  @Override
  public void run(Pass pass, int column, int count, int rows, Object inArray, int inAt, int inStep, Object otherArray, int otherAt, int otherStep, Object outArray, int outAt, int outStep) {
    if (count > LANES) {
      run(pass, column + LANES, LANES, rows, inArray, inAt + LANES, inStep, otherArray, otherAt + LANES,
          otherStep, outArray, outAt + LANES, outStep);
    }
    if (KernelWarmUp.isEmpty(rows)) {
      return;
    }
    float[] in = (float[]) inArray;
    float[] out = (float[]) outArray;
    int from = inAt;
    int to = outAt;
    float[] other = (float[]) otherArray;
    int beside = otherAt;
    FloatVector c0 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column & pass.addend.mask())));
    FloatVector c1 = FLOAT.cast(FloatVector.broadcast(FLOATS, 0.5f));
    FloatVector c2 = FLOAT.cast(FloatVector.broadcast(FLOATS, FloatFunctions.LOG2_E));
    FloatVector c3 = FLOAT.cast(FloatVector.broadcast(FLOATS, Rounding.ROUNDER));
    FloatVector c4 = FLOAT.cast(FloatVector.broadcast(FLOATS, FloatFunctions.MINUS_LN2_HIGH));
    FloatVector c5 = FLOAT.cast(FloatVector.broadcast(FLOATS, FloatFunctions.MINUS_LN2_LOW));
    FloatVector c6 = FLOAT.cast(FloatVector.broadcast(FLOATS, Erf.EXP6));
    FloatVector c7 = FLOAT.cast(FloatVector.broadcast(FLOATS, Erf.EXP5));
    FloatVector c8 = FLOAT.cast(FloatVector.broadcast(FLOATS, Erf.EXP4));
    FloatVector c9 = FLOAT.cast(FloatVector.broadcast(FLOATS, Erf.EXP3));
    FloatVector c10 = FLOAT.cast(FloatVector.broadcast(FLOATS, Erf.EXP2));
    FloatVector c11 = FLOAT.cast(FloatVector.broadcast(FLOATS, 1f));
    IntVector c12 = INT.cast(IntVector.broadcast(INTS, Float.floatToRawIntBits(1f)));
    IntVector c13 = INT.cast(IntVector.broadcast(INTS, Integer.MIN_VALUE));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep, beside += otherStep) {
      FloatVector v0 = FLOAT.cast(FLOATS.fromArray(in, from));
      FloatVector v1 = FLOAT.cast(FLOATS.fromArray(other, beside));
      FloatVector v2 = v0.add(c0);
      FloatVector v3 = FLOAT.cast(v2).mul(c1);
      FloatVector v4 = v1.fma(c2, c3);
      FloatVector v5 = FLOAT.cast(v4).sub(c3);
      FloatVector v6 = FLOAT.cast(v5).fma(c4, v1);
      FloatVector v7 = FLOAT.cast(v5).fma(c5, FLOAT.cast(v6));
      FloatVector v8 = FLOAT.cast(v7).fma(c6, c7);
      FloatVector v9 = FLOAT.cast(v8).fma(FLOAT.cast(v7), c8);
      FloatVector v10 = FLOAT.cast(v9).fma(FLOAT.cast(v7), c9);
      FloatVector v11 = FLOAT.cast(v10).fma(FLOAT.cast(v7), c10);
      FloatVector v12 = FLOAT.cast(v11).fma(FLOAT.cast(v7), c11);
      FloatVector v13 = FLOAT.cast(v12).fma(FLOAT.cast(v7), c11);
      IntVector v14 = INT.cast(FLOAT.cast(v4).reinterpretAsInts());
      IntVector v15 = INT.cast(v14.lanewise(VectorOperators.LSHL, 23));
      IntVector v16 = v15.add(c12);
      FloatVector v17 = FLOAT.cast(INT.cast(v16).reinterpretAsFloats());
      FloatVector v18 = FLOAT.cast(v13).mul(v17);
      FloatVector v19 = c11.sub(FLOAT.cast(v18));
      IntVector v20 = INT.cast(FLOAT.cast(v19).reinterpretAsInts());
      IntVector v21 = INT.cast(v1.reinterpretAsInts());
      IntVector v22 = INT.cast(v1.reinterpretAsInts());
      IntVector v23 = INT.cast(v22.lanewise(VectorOperators.XOR, v20));
      IntVector v24 = INT.cast(v21.lanewise(VectorOperators.ASHR, 31));
      IntVector v25 = v23.and(v24);
      IntVector v26 = INT.cast(v22.lanewise(VectorOperators.XOR, INT.cast(v25)));
      IntVector v27 = INT.cast(FLOAT.cast(v2).reinterpretAsInts());
      IntVector v28 = v27.and(c13);
      IntVector v29 = v26.or(INT.cast(v28));
      FloatVector v30 = FLOAT.cast(INT.cast(v29).reinterpretAsFloats());
      FloatVector v31 = v30.add(c11);
      FloatVector v32 = FLOAT.cast(v3).mul(FLOAT.cast(v31));
      FLOAT.cast(v32).intoArray(out, to);
    }
  }

  @Override
  public void warmUp(SampleOperands s, int[] trips) {
    for (int n : trips) {
      run(s.pass, 0, LANES, n * n, s.floats, 0, 0, s.floats, 0, 0, s.floats, 2 * LANES, 0);
      run(s.pass, 0, 2 * LANES, n * n, s.floats, 0, 0, s.floats, 0, 0, s.floats, 2 * LANES, 0);
    }
  }
}
