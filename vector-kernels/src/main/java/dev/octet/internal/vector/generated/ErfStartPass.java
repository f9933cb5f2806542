// Generated from KernelTable.java; docs/kernels.md says how. Do not edit.
package dev.octet.internal.vector.generated;

import static dev.octet.internal.vector.Species.FLOAT;
import static dev.octet.internal.vector.Species.FLOATS;
import static dev.octet.internal.vector.Species.INT;
import static dev.octet.internal.vector.Species.INTS;
import static dev.octet.internal.vector.Species.LANES;
import dev.octet.internal.kernel.micro.Pass;
import dev.octet.internal.kernel.micro.PassKernel;
import dev.octet.internal.kernel.micro.SampleOperands;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import dev.octet.internal.math.FloatFunctions.Erf;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;

/** The pass for {@code Formula.ERF_START}. */
final class ErfStartPass extends PassKernel {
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
    FloatVector c0 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column & pass.addend.mask())));
    FloatVector c1 = FLOAT.cast(FloatVector.broadcast(FLOATS, pass.alpha));
    IntVector c2 = INT.cast(IntVector.broadcast(INTS, Integer.MAX_VALUE));
    IntVector c3 = INT.cast(IntVector.broadcast(INTS, Float.floatToRawIntBits(Erf.LIMIT)));
    FloatVector c4 = FLOAT.cast(FloatVector.broadcast(FLOATS, Erf.NEAR5));
    FloatVector c5 = FLOAT.cast(FloatVector.broadcast(FLOATS, Erf.NEAR4));
    FloatVector c6 = FLOAT.cast(FloatVector.broadcast(FLOATS, Erf.NEAR3));
    FloatVector c7 = FLOAT.cast(FloatVector.broadcast(FLOATS, Erf.NEAR2));
    FloatVector c8 = FLOAT.cast(FloatVector.broadcast(FLOATS, Erf.NEAR1));
    FloatVector c9 = FLOAT.cast(FloatVector.broadcast(FLOATS, Erf.NEAR0));
    FloatVector c10 = FLOAT.cast(FloatVector.broadcast(FLOATS, Erf.FAR6));
    FloatVector c11 = FLOAT.cast(FloatVector.broadcast(FLOATS, Erf.FAR5));
    FloatVector c12 = FLOAT.cast(FloatVector.broadcast(FLOATS, Erf.FAR4));
    FloatVector c13 = FLOAT.cast(FloatVector.broadcast(FLOATS, Erf.FAR3));
    FloatVector c14 = FLOAT.cast(FloatVector.broadcast(FLOATS, Erf.FAR2));
    FloatVector c15 = FLOAT.cast(FloatVector.broadcast(FLOATS, Erf.FAR1));
    FloatVector c16 = FLOAT.cast(FloatVector.broadcast(FLOATS, Erf.FAR0));
    IntVector c17 = INT.cast(IntVector.broadcast(INTS, Integer.MIN_VALUE));
    IntVector c18 = INT.cast(IntVector.broadcast(INTS, Float.floatToRawIntBits(Erf.SPLIT)));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep) {
      FloatVector v0 = FLOAT.cast(FLOATS.fromArray(in, from));
      FloatVector v1 = v0.add(c0);
      FloatVector v2 = FLOAT.cast(v1).mul(c1);
      IntVector v3 = INT.cast(FLOAT.cast(v2).reinterpretAsInts());
      IntVector v4 = v3.and(c2);
      IntVector v5 = INT.cast(v4).min(c3);
      FloatVector v6 = FLOAT.cast(INT.cast(v5).reinterpretAsFloats());
      FloatVector v7 = v6.mul(v6);
      FloatVector v8 = FLOAT.cast(v7).fma(c4, c5);
      FloatVector v9 = FLOAT.cast(v8).fma(FLOAT.cast(v7), c6);
      FloatVector v10 = FLOAT.cast(v9).fma(FLOAT.cast(v7), c7);
      FloatVector v11 = FLOAT.cast(v10).fma(FLOAT.cast(v7), c8);
      FloatVector v12 = FLOAT.cast(v11).fma(FLOAT.cast(v7), c9);
      FloatVector v13 = FLOAT.cast(v12).fma(v6, v6);
      IntVector v14 = INT.cast(FLOAT.cast(v13).reinterpretAsInts());
      FloatVector v15 = v6.fma(c10, c11);
      FloatVector v16 = FLOAT.cast(v15).fma(v6, c12);
      FloatVector v17 = FLOAT.cast(v16).fma(v6, c13);
      FloatVector v18 = FLOAT.cast(v17).fma(v6, c14);
      FloatVector v19 = FLOAT.cast(v18).fma(v6, c15);
      FloatVector v20 = FLOAT.cast(v19).fma(v6, c16);
      FloatVector v21 = FLOAT.cast(v20).fma(v6, v6);
      IntVector v22 = INT.cast(FLOAT.cast(v21).reinterpretAsInts());
      IntVector v23 = v22.or(c17);
      IntVector v24 = c18.sub(INT.cast(v5));
      IntVector v25 = INT.cast(v14.lanewise(VectorOperators.XOR, INT.cast(v23)));
      IntVector v26 = INT.cast(INT.cast(v24).lanewise(VectorOperators.ASHR, 31));
      IntVector v27 = v25.and(v26);
      IntVector v28 = INT.cast(v14.lanewise(VectorOperators.XOR, INT.cast(v27)));
      FloatVector v29 = FLOAT.cast(v28.reinterpretAsFloats());
      v29.intoArray(out, to);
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
