// Generated from KernelTable.java; docs/kernels.md says how. Do not edit.
package dev.octet.internal.vector.generated;

import static dev.octet.internal.vector.Species.FLOAT;
import static dev.octet.internal.vector.Species.FLOATS;
import static dev.octet.internal.vector.Species.INT;
import static dev.octet.internal.vector.Species.INTS;
import static dev.octet.internal.vector.Species.LANES;
import dev.octet.internal.kernel.micro.FloatBits;
import dev.octet.internal.kernel.micro.Pass;
import dev.octet.internal.kernel.micro.PassKernel;
import dev.octet.internal.kernel.micro.SampleOperands;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import dev.octet.internal.math.FloatFunctions.Tanh;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/** The pass for {@code Formula.TANH}. */
final class TanhPass extends PassKernel {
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
    IntVector c1 = INT.cast(IntVector.broadcast(INTS, FloatBits.POSITIVE_LAST));
    IntVector c2 = INT.cast(IntVector.broadcast(INTS, Float.floatToRawIntBits(Tanh.LIMIT) + FloatBits.POSITIVE_LAST));
    IntVector c3 = INT.cast(IntVector.broadcast(INTS, FloatBits.NEGATIVE_LAST - FloatBits.POSITIVE_LAST));
    IntVector c4 = INT.cast(IntVector.broadcast(INTS, Float.floatToRawIntBits(-Tanh.LIMIT) + FloatBits.NEGATIVE_LAST));
    IntVector c5 = INT.cast(IntVector.broadcast(INTS, FloatBits.NEGATIVE_LAST));
    FloatVector c6 = FLOAT.cast(FloatVector.broadcast(FLOATS, Tanh.P13));
    FloatVector c7 = FLOAT.cast(FloatVector.broadcast(FLOATS, Tanh.P11));
    FloatVector c8 = FLOAT.cast(FloatVector.broadcast(FLOATS, Tanh.P9));
    FloatVector c9 = FLOAT.cast(FloatVector.broadcast(FLOATS, Tanh.P7));
    FloatVector c10 = FLOAT.cast(FloatVector.broadcast(FLOATS, Tanh.P5));
    FloatVector c11 = FLOAT.cast(FloatVector.broadcast(FLOATS, Tanh.P3));
    FloatVector c12 = FLOAT.cast(FloatVector.broadcast(FLOATS, Tanh.P1));
    FloatVector c13 = FLOAT.cast(FloatVector.broadcast(FLOATS, Tanh.Q6));
    FloatVector c14 = FLOAT.cast(FloatVector.broadcast(FLOATS, Tanh.Q4));
    FloatVector c15 = FLOAT.cast(FloatVector.broadcast(FLOATS, Tanh.Q2));
    FloatVector c16 = FLOAT.cast(FloatVector.broadcast(FLOATS, Tanh.Q0));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep) {
      FloatVector v0 = FLOAT.cast(FLOATS.fromArray(in, from));
      FloatVector v1 = v0.add(c0);
      IntVector v2 = INT.cast(FLOAT.cast(v1).reinterpretAsInts());
      IntVector v3 = v2.add(c1);
      IntVector v4 = INT.cast(v3).min(c2);
      IntVector v5 = INT.cast(v4).add(c3);
      IntVector v6 = INT.cast(v5).min(c4);
      IntVector v7 = INT.cast(v6).sub(c5);
      FloatVector v8 = FLOAT.cast(INT.cast(v7).reinterpretAsFloats());
      FloatVector v9 = v8.mul(v8);
      FloatVector v10 = FLOAT.cast(v9).fma(c6, c7);
      FloatVector v11 = FLOAT.cast(v10).fma(FLOAT.cast(v9), c8);
      FloatVector v12 = FLOAT.cast(v11).fma(FLOAT.cast(v9), c9);
      FloatVector v13 = FLOAT.cast(v12).fma(FLOAT.cast(v9), c10);
      FloatVector v14 = FLOAT.cast(v13).fma(FLOAT.cast(v9), c11);
      FloatVector v15 = FLOAT.cast(v14).fma(FLOAT.cast(v9), c12);
      FloatVector v16 = FLOAT.cast(v15).mul(v8);
      FloatVector v17 = FLOAT.cast(v9).fma(c13, c14);
      FloatVector v18 = FLOAT.cast(v17).fma(FLOAT.cast(v9), c15);
      FloatVector v19 = FLOAT.cast(v18).fma(FLOAT.cast(v9), c16);
      FloatVector v20 = FLOAT.cast(v16).div(FLOAT.cast(v19));
      FLOAT.cast(v20).intoArray(out, to);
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
