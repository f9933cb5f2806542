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
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/** The pass for {@code Formula.HARD_SWISH}. */
final class HardSwishPass extends PassKernel {
  @Override
  public void run(Pass pass, int column, int count, int rows, Object inArray, int inAt, int inStep, Object otherArray, int otherAt, int otherStep, Object outArray, int outAt, int outStep) {
    if (count <= LANES) {
      single(pass, column, count, rows, inArray, inAt, inStep, otherArray, otherAt, otherStep, outArray,
          outAt, outStep);
      return;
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
    FloatVector c2 = FLOAT.cast(FloatVector.broadcast(FLOATS, pass.beta));
    IntVector c3 = INT.cast(IntVector.broadcast(INTS, 0));
    IntVector c4 = INT.cast(IntVector.broadcast(INTS, Float.floatToRawIntBits(1f)));
    FloatVector c5 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column + LANES & pass.addend.mask())));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep) {
      FloatVector v0 = FLOAT.cast(FLOATS.fromArray(in, from));
      FloatVector v1 = v0.add(c0);
      FloatVector v2 = FLOAT.cast(v1).mul(c1);
      FloatVector v3 = FLOAT.cast(v2).add(c2);
      IntVector v4 = INT.cast(FLOAT.cast(v3).reinterpretAsInts());
      IntVector v5 = v4.max(c3);
      IntVector v6 = INT.cast(v5).min(c4);
      FloatVector v7 = FLOAT.cast(INT.cast(v6).reinterpretAsFloats());
      FloatVector v8 = FLOAT.cast(v1).mul(v7);
      FloatVector v9 = FLOAT.cast(FLOATS.fromArray(in, from + LANES));
      FloatVector v10 = v9.add(c5);
      FloatVector v11 = FLOAT.cast(v10).mul(c1);
      FloatVector v12 = FLOAT.cast(v11).add(c2);
      IntVector v13 = INT.cast(FLOAT.cast(v12).reinterpretAsInts());
      IntVector v14 = v13.max(c3);
      IntVector v15 = INT.cast(v14).min(c4);
      FloatVector v16 = FLOAT.cast(INT.cast(v15).reinterpretAsFloats());
      FloatVector v17 = FLOAT.cast(v10).mul(v16);
      FLOAT.cast(v8).intoArray(out, to);
      FLOAT.cast(v17).intoArray(out, to + LANES);
    }
  }

  private static void single(Pass pass, int column, int count, int rows, Object inArray, int inAt, int inStep, Object otherArray, int otherAt, int otherStep, Object outArray, int outAt, int outStep) {
    if (KernelWarmUp.isEmpty(rows)) {
      return;
    }
    float[] in = (float[]) inArray;
    float[] out = (float[]) outArray;
    int from = inAt;
    int to = outAt;
    FloatVector c0 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column & pass.addend.mask())));
    FloatVector c1 = FLOAT.cast(FloatVector.broadcast(FLOATS, pass.alpha));
    FloatVector c2 = FLOAT.cast(FloatVector.broadcast(FLOATS, pass.beta));
    IntVector c3 = INT.cast(IntVector.broadcast(INTS, 0));
    IntVector c4 = INT.cast(IntVector.broadcast(INTS, Float.floatToRawIntBits(1f)));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep) {
      FloatVector v0 = FLOAT.cast(FLOATS.fromArray(in, from));
      FloatVector v1 = v0.add(c0);
      FloatVector v2 = FLOAT.cast(v1).mul(c1);
      FloatVector v3 = FLOAT.cast(v2).add(c2);
      IntVector v4 = INT.cast(FLOAT.cast(v3).reinterpretAsInts());
      IntVector v5 = v4.max(c3);
      IntVector v6 = INT.cast(v5).min(c4);
      FloatVector v7 = FLOAT.cast(INT.cast(v6).reinterpretAsFloats());
      FloatVector v8 = FLOAT.cast(v1).mul(v7);
      FLOAT.cast(v8).intoArray(out, to);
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
