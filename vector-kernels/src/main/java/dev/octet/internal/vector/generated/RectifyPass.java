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
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/** The pass for {@code Formula.RECTIFY}. */
final class RectifyPass extends PassKernel {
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
    IntVector c1 = INT.cast(IntVector.broadcast(INTS, FloatBits.POSITIVE_LAST));
    IntVector c2 = INT.cast(IntVector.broadcast(INTS, Float.floatToRawIntBits(pass.beta) + FloatBits.POSITIVE_LAST));
    IntVector c3 = INT.cast(IntVector.broadcast(INTS, FloatBits.NEGATIVE_LAST - FloatBits.POSITIVE_LAST));
    IntVector c4 = INT.cast(IntVector.broadcast(INTS, Float.floatToRawIntBits(-0f) + FloatBits.NEGATIVE_LAST));
    IntVector c5 = INT.cast(IntVector.broadcast(INTS, FloatBits.NEGATIVE_LAST));
    FloatVector c6 = FLOAT.cast(FloatVector.broadcast(FLOATS, 0f));
    FloatVector c7 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column + LANES & pass.addend.mask())));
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
      FloatVector v9 = v8.add(c6);
      FloatVector v10 = FLOAT.cast(FLOATS.fromArray(in, from + LANES));
      FloatVector v11 = v10.add(c7);
      IntVector v12 = INT.cast(FLOAT.cast(v11).reinterpretAsInts());
      IntVector v13 = v12.add(c1);
      IntVector v14 = INT.cast(v13).min(c2);
      IntVector v15 = INT.cast(v14).add(c3);
      IntVector v16 = INT.cast(v15).min(c4);
      IntVector v17 = INT.cast(v16).sub(c5);
      FloatVector v18 = FLOAT.cast(INT.cast(v17).reinterpretAsFloats());
      FloatVector v19 = v18.add(c6);
      FLOAT.cast(v9).intoArray(out, to);
      FLOAT.cast(v19).intoArray(out, to + LANES);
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
    IntVector c1 = INT.cast(IntVector.broadcast(INTS, FloatBits.POSITIVE_LAST));
    IntVector c2 = INT.cast(IntVector.broadcast(INTS, Float.floatToRawIntBits(pass.beta) + FloatBits.POSITIVE_LAST));
    IntVector c3 = INT.cast(IntVector.broadcast(INTS, FloatBits.NEGATIVE_LAST - FloatBits.POSITIVE_LAST));
    IntVector c4 = INT.cast(IntVector.broadcast(INTS, Float.floatToRawIntBits(-0f) + FloatBits.NEGATIVE_LAST));
    IntVector c5 = INT.cast(IntVector.broadcast(INTS, FloatBits.NEGATIVE_LAST));
    FloatVector c6 = FLOAT.cast(FloatVector.broadcast(FLOATS, 0f));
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
      FloatVector v9 = v8.add(c6);
      FLOAT.cast(v9).intoArray(out, to);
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
