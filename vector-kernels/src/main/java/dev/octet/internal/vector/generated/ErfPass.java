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

/** The pass for {@code Formula.ERF}. */
final class ErfPass extends PassKernel {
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
    FloatVector c1 = FLOAT.cast(FloatVector.broadcast(FLOATS, FloatFunctions.LOG2_E));
    FloatVector c2 = FLOAT.cast(FloatVector.broadcast(FLOATS, Rounding.ROUNDER));
    FloatVector c3 = FLOAT.cast(FloatVector.broadcast(FLOATS, FloatFunctions.MINUS_LN2_HIGH));
    FloatVector c4 = FLOAT.cast(FloatVector.broadcast(FLOATS, FloatFunctions.MINUS_LN2_LOW));
    FloatVector c5 = FLOAT.cast(FloatVector.broadcast(FLOATS, Erf.EXP6));
    FloatVector c6 = FLOAT.cast(FloatVector.broadcast(FLOATS, Erf.EXP5));
    FloatVector c7 = FLOAT.cast(FloatVector.broadcast(FLOATS, Erf.EXP4));
    FloatVector c8 = FLOAT.cast(FloatVector.broadcast(FLOATS, Erf.EXP3));
    FloatVector c9 = FLOAT.cast(FloatVector.broadcast(FLOATS, Erf.EXP2));
    FloatVector c10 = FLOAT.cast(FloatVector.broadcast(FLOATS, 1f));
    IntVector c11 = INT.cast(IntVector.broadcast(INTS, Float.floatToRawIntBits(1f)));
    IntVector c12 = INT.cast(IntVector.broadcast(INTS, Integer.MIN_VALUE));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep, beside += otherStep) {
      FloatVector v0 = FLOAT.cast(FLOATS.fromArray(in, from));
      FloatVector v1 = FLOAT.cast(FLOATS.fromArray(other, beside));
      FloatVector v2 = v0.add(c0);
      FloatVector v3 = v1.fma(c1, c2);
      FloatVector v4 = FLOAT.cast(v3).sub(c2);
      FloatVector v5 = FLOAT.cast(v4).fma(c3, v1);
      FloatVector v6 = FLOAT.cast(v4).fma(c4, FLOAT.cast(v5));
      FloatVector v7 = FLOAT.cast(v6).fma(c5, c6);
      FloatVector v8 = FLOAT.cast(v7).fma(FLOAT.cast(v6), c7);
      FloatVector v9 = FLOAT.cast(v8).fma(FLOAT.cast(v6), c8);
      FloatVector v10 = FLOAT.cast(v9).fma(FLOAT.cast(v6), c9);
      FloatVector v11 = FLOAT.cast(v10).fma(FLOAT.cast(v6), c10);
      FloatVector v12 = FLOAT.cast(v11).fma(FLOAT.cast(v6), c10);
      IntVector v13 = INT.cast(FLOAT.cast(v3).reinterpretAsInts());
      IntVector v14 = INT.cast(v13.lanewise(VectorOperators.LSHL, 23));
      IntVector v15 = v14.add(c11);
      FloatVector v16 = FLOAT.cast(INT.cast(v15).reinterpretAsFloats());
      FloatVector v17 = FLOAT.cast(v12).mul(v16);
      FloatVector v18 = c10.sub(FLOAT.cast(v17));
      IntVector v19 = INT.cast(FLOAT.cast(v18).reinterpretAsInts());
      IntVector v20 = INT.cast(v1.reinterpretAsInts());
      IntVector v21 = INT.cast(v1.reinterpretAsInts());
      IntVector v22 = INT.cast(v21.lanewise(VectorOperators.XOR, v19));
      IntVector v23 = INT.cast(v20.lanewise(VectorOperators.ASHR, 31));
      IntVector v24 = v22.and(v23);
      IntVector v25 = INT.cast(v21.lanewise(VectorOperators.XOR, INT.cast(v24)));
      IntVector v26 = INT.cast(FLOAT.cast(v2).reinterpretAsInts());
      IntVector v27 = v26.and(c12);
      IntVector v28 = v25.or(INT.cast(v27));
      FloatVector v29 = FLOAT.cast(INT.cast(v28).reinterpretAsFloats());
      FloatVector v30 = FLOAT.cast(v29.blend(FLOAT.cast(v2), FLOAT.cast(v2).compare(VectorOperators.NE, FLOAT.cast(v2))));
      v30.intoArray(out, to);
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
