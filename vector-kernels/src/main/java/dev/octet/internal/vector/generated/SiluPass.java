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
import dev.octet.internal.math.FloatFunctions.Sigmoid;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/** The pass for {@code Formula.SILU}. */
final class SiluPass extends PassKernel {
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
    IntVector c1 = INT.cast(IntVector.broadcast(INTS, Integer.MAX_VALUE));
    IntVector c2 = INT.cast(IntVector.broadcast(INTS, Float.floatToRawIntBits(Sigmoid.LIMIT)));
    IntVector c3 = INT.cast(IntVector.broadcast(INTS, Integer.MIN_VALUE));
    FloatVector c4 = FLOAT.cast(FloatVector.broadcast(FLOATS, Sigmoid.P9));
    FloatVector c5 = FLOAT.cast(FloatVector.broadcast(FLOATS, Sigmoid.P7));
    FloatVector c6 = FLOAT.cast(FloatVector.broadcast(FLOATS, Sigmoid.P5));
    FloatVector c7 = FLOAT.cast(FloatVector.broadcast(FLOATS, Sigmoid.P3));
    FloatVector c8 = FLOAT.cast(FloatVector.broadcast(FLOATS, Sigmoid.P1));
    FloatVector c9 = FLOAT.cast(FloatVector.broadcast(FLOATS, Sigmoid.Q10));
    FloatVector c10 = FLOAT.cast(FloatVector.broadcast(FLOATS, Sigmoid.Q8));
    FloatVector c11 = FLOAT.cast(FloatVector.broadcast(FLOATS, Sigmoid.Q6));
    FloatVector c12 = FLOAT.cast(FloatVector.broadcast(FLOATS, Sigmoid.Q4));
    FloatVector c13 = FLOAT.cast(FloatVector.broadcast(FLOATS, Sigmoid.Q2));
    FloatVector c14 = FLOAT.cast(FloatVector.broadcast(FLOATS, Sigmoid.Q0));
    FloatVector c15 = FLOAT.cast(FloatVector.broadcast(FLOATS, 0.5f));
    IntVector c16 = INT.cast(IntVector.broadcast(INTS, 0));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep) {
      FloatVector v0 = FLOAT.cast(FLOATS.fromArray(in, from));
      FloatVector v1 = v0.add(c0);
      IntVector v2 = INT.cast(FLOAT.cast(v1).reinterpretAsInts());
      IntVector v3 = v2.and(c1);
      IntVector v4 = INT.cast(v3).min(c2);
      IntVector v5 = INT.cast(FLOAT.cast(v1).reinterpretAsInts());
      IntVector v6 = v5.and(c3);
      IntVector v7 = INT.cast(v4).or(INT.cast(v6));
      FloatVector v8 = FLOAT.cast(INT.cast(v7).reinterpretAsFloats());
      FloatVector v9 = FLOAT.cast(INT.cast(v4).reinterpretAsFloats());
      FloatVector v10 = FLOAT.cast(INT.cast(v4).reinterpretAsFloats());
      FloatVector v11 = v9.mul(v10);
      FloatVector v12 = FLOAT.cast(v11).fma(c4, c5);
      FloatVector v13 = FLOAT.cast(v12).fma(FLOAT.cast(v11), c6);
      FloatVector v14 = FLOAT.cast(v13).fma(FLOAT.cast(v11), c7);
      FloatVector v15 = FLOAT.cast(v14).fma(FLOAT.cast(v11), c8);
      FloatVector v16 = FLOAT.cast(v15).mul(v8);
      FloatVector v17 = FLOAT.cast(v11).fma(c9, c10);
      FloatVector v18 = FLOAT.cast(v17).fma(FLOAT.cast(v11), c11);
      FloatVector v19 = FLOAT.cast(v18).fma(FLOAT.cast(v11), c12);
      FloatVector v20 = FLOAT.cast(v19).fma(FLOAT.cast(v11), c13);
      FloatVector v21 = FLOAT.cast(v20).fma(FLOAT.cast(v11), c14);
      FloatVector v22 = FLOAT.cast(v16).div(FLOAT.cast(v21));
      FloatVector v23 = FLOAT.cast(v22).add(c15);
      IntVector v24 = INT.cast(FLOAT.cast(v23).reinterpretAsInts());
      IntVector v25 = v24.max(c16);
      FloatVector v26 = FLOAT.cast(INT.cast(v25).reinterpretAsFloats());
      FloatVector v27 = FLOAT.cast(v1).mul(v26);
      FLOAT.cast(v27).intoArray(out, to);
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
