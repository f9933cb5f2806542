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
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;

/** The pass for {@code Formula.TO_INTS}. */
final class ToIntsPass extends PassKernel {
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
    int[] out = (int[]) outArray;
    int from = inAt;
    int to = outAt;
    int[] other = (int[]) otherArray;
    int beside = otherAt;
    FloatVector c0 = FLOAT.cast(FloatVector.broadcast(FLOATS, Rounding.ROUNDER * 256));
    FloatVector c1 = FLOAT.cast(FloatVector.broadcast(FLOATS, Rounding.ROUNDER));
    IntVector c2 = INT.cast(IntVector.broadcast(INTS, (Float.floatToRawIntBits(Rounding.ROUNDER * 256) << Byte.SIZE) + Rounding.ROUNDER_BITS));
    IntVector c3 = INT.cast(IntVector.broadcast(INTS, pass.mask));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep, beside += otherStep) {
      FloatVector v0 = FLOAT.cast(FLOATS.fromArray(in, from));
      IntVector v1 = INT.cast(INTS.fromArray(other, beside));
      FloatVector v2 = v0.add(c0);
      FloatVector v3 = FLOAT.cast(v2).sub(c0);
      FloatVector v4 = v0.sub(FLOAT.cast(v3));
      FloatVector v5 = FLOAT.cast(v4).add(c1);
      IntVector v6 = INT.cast(FLOAT.cast(v2).reinterpretAsInts());
      IntVector v7 = INT.cast(v6.lanewise(VectorOperators.LSHL, 8));
      IntVector v8 = INT.cast(FLOAT.cast(v5).reinterpretAsInts());
      IntVector v9 = v7.add(v8);
      IntVector v10 = INT.cast(v9).sub(c2);
      IntVector v11 = v1.and(c3);
      IntVector v12 = INT.cast(v10).add(INT.cast(v11));
      FloatVector v13 = FLOAT.cast(FLOATS.fromArray(in, from + LANES));
      IntVector v14 = INT.cast(INTS.fromArray(other, beside + LANES));
      FloatVector v15 = v13.add(c0);
      FloatVector v16 = FLOAT.cast(v15).sub(c0);
      FloatVector v17 = v13.sub(FLOAT.cast(v16));
      FloatVector v18 = FLOAT.cast(v17).add(c1);
      IntVector v19 = INT.cast(FLOAT.cast(v15).reinterpretAsInts());
      IntVector v20 = INT.cast(v19.lanewise(VectorOperators.LSHL, 8));
      IntVector v21 = INT.cast(FLOAT.cast(v18).reinterpretAsInts());
      IntVector v22 = v20.add(v21);
      IntVector v23 = INT.cast(v22).sub(c2);
      IntVector v24 = v14.and(c3);
      IntVector v25 = INT.cast(v23).add(INT.cast(v24));
      INT.cast(v12).intoArray(out, to);
      INT.cast(v25).intoArray(out, to + LANES);
    }
  }

  private static void single(Pass pass, int column, int count, int rows, Object inArray, int inAt, int inStep, Object otherArray, int otherAt, int otherStep, Object outArray, int outAt, int outStep) {
    if (KernelWarmUp.isEmpty(rows)) {
      return;
    }
    float[] in = (float[]) inArray;
    int[] out = (int[]) outArray;
    int from = inAt;
    int to = outAt;
    int[] other = (int[]) otherArray;
    int beside = otherAt;
    FloatVector c0 = FLOAT.cast(FloatVector.broadcast(FLOATS, Rounding.ROUNDER * 256));
    FloatVector c1 = FLOAT.cast(FloatVector.broadcast(FLOATS, Rounding.ROUNDER));
    IntVector c2 = INT.cast(IntVector.broadcast(INTS, (Float.floatToRawIntBits(Rounding.ROUNDER * 256) << Byte.SIZE) + Rounding.ROUNDER_BITS));
    IntVector c3 = INT.cast(IntVector.broadcast(INTS, pass.mask));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep, beside += otherStep) {
      FloatVector v0 = FLOAT.cast(FLOATS.fromArray(in, from));
      IntVector v1 = INT.cast(INTS.fromArray(other, beside));
      FloatVector v2 = v0.add(c0);
      FloatVector v3 = FLOAT.cast(v2).sub(c0);
      FloatVector v4 = v0.sub(FLOAT.cast(v3));
      FloatVector v5 = FLOAT.cast(v4).add(c1);
      IntVector v6 = INT.cast(FLOAT.cast(v2).reinterpretAsInts());
      IntVector v7 = INT.cast(v6.lanewise(VectorOperators.LSHL, 8));
      IntVector v8 = INT.cast(FLOAT.cast(v5).reinterpretAsInts());
      IntVector v9 = v7.add(v8);
      IntVector v10 = INT.cast(v9).sub(c2);
      IntVector v11 = v1.and(c3);
      IntVector v12 = INT.cast(v10).add(INT.cast(v11));
      INT.cast(v12).intoArray(out, to);
    }
  }

  @Override
  public void warmUp(SampleOperands s, int[] trips) {
    for (int n : trips) {
      run(s.pass, 0, LANES, n * n, s.floats, 0, 0, s.ints, 0, 0, s.ints, 2 * LANES, 0);
      run(s.pass, 0, 2 * LANES, n * n, s.floats, 0, 0, s.ints, 0, 0, s.ints, 2 * LANES, 0);
    }
  }
}
