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

/** The pass for {@code Formula.ROUND_TRIP}. */
final class RoundTripPass extends PassKernel {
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
    int[] in = (int[]) inArray;
    float[] out = (float[]) outArray;
    int from = inAt;
    int to = outAt;
    IntVector c0 = INT.cast(INTS.fromArray(pass.biases, column));
    FloatVector c1 = FLOAT.cast(FLOATS.fromArray(pass.multipliers, column));
    FloatVector c2 = FLOAT.cast(FloatVector.broadcast(FLOATS, Rounding.ROUNDER));
    IntVector c3 = INT.cast(IntVector.broadcast(INTS, Rounding.NAN_SHIFT + pass.zeroPoint));
    IntVector c4 = INT.cast(IntVector.broadcast(INTS, Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.min));
    IntVector c5 = INT.cast(IntVector.broadcast(INTS, Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.min + 0xFF));
    FloatVector c6 = FLOAT.cast(FloatVector.broadcast(FLOATS, 0.5f));
    FloatVector c7 = FLOAT.cast(FloatVector.broadcast(FLOATS, Float.intBitsToFloat(Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.inputZeroPoint) * -0.5f));
    FloatVector c8 = FLOAT.cast(FloatVector.broadcast(FLOATS, pass.scale));
    FloatVector c9 = FLOAT.cast(FLOATS.fromArray(pass.factor.values(), pass.factor.offset() + (column & pass.factor.mask())));
    FloatVector c10 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column & pass.addend.mask())));
    IntVector c11 = INT.cast(INTS.fromArray(pass.biases, column + LANES));
    FloatVector c12 = FLOAT.cast(FLOATS.fromArray(pass.multipliers, column + LANES));
    FloatVector c13 = FLOAT.cast(FLOATS.fromArray(pass.factor.values(), pass.factor.offset() + (column + LANES & pass.factor.mask())));
    FloatVector c14 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column + LANES & pass.addend.mask())));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep) {
      IntVector v0 = INT.cast(INTS.fromArray(in, from));
      IntVector v1 = v0.add(c0);
      FloatVector v2 = FLOAT.cast(INT.cast(v1).convert(VectorOperators.I2F, 0));
      FloatVector v3 = v2.mul(c1);
      FloatVector v4 = FLOAT.cast(v3).add(c2);
      IntVector v5 = INT.cast(FLOAT.cast(v4).reinterpretAsInts());
      IntVector v6 = v5.add(c3);
      IntVector v7 = INT.cast(v6).max(c4);
      IntVector v8 = INT.cast(v7).min(c5);
      FloatVector v9 = FLOAT.cast(INT.cast(v8).reinterpretAsFloats());
      FloatVector v10 = v9.fma(c6, c7);
      FloatVector v11 = FLOAT.cast(v10).mul(c8);
      FloatVector v12 = FLOAT.cast(v11).mul(c9);
      FloatVector v13 = FLOAT.cast(v12).add(c10);
      IntVector v14 = INT.cast(INTS.fromArray(in, from + LANES));
      IntVector v15 = v14.add(c11);
      FloatVector v16 = FLOAT.cast(INT.cast(v15).convert(VectorOperators.I2F, 0));
      FloatVector v17 = v16.mul(c12);
      FloatVector v18 = FLOAT.cast(v17).add(c2);
      IntVector v19 = INT.cast(FLOAT.cast(v18).reinterpretAsInts());
      IntVector v20 = v19.add(c3);
      IntVector v21 = INT.cast(v20).max(c4);
      IntVector v22 = INT.cast(v21).min(c5);
      FloatVector v23 = FLOAT.cast(INT.cast(v22).reinterpretAsFloats());
      FloatVector v24 = v23.fma(c6, c7);
      FloatVector v25 = FLOAT.cast(v24).mul(c8);
      FloatVector v26 = FLOAT.cast(v25).mul(c13);
      FloatVector v27 = FLOAT.cast(v26).add(c14);
      FLOAT.cast(v13).intoArray(out, to);
      FLOAT.cast(v27).intoArray(out, to + LANES);
    }
  }

  private static void single(Pass pass, int column, int count, int rows, Object inArray, int inAt, int inStep, Object otherArray, int otherAt, int otherStep, Object outArray, int outAt, int outStep) {
    if (KernelWarmUp.isEmpty(rows)) {
      return;
    }
    int[] in = (int[]) inArray;
    float[] out = (float[]) outArray;
    int from = inAt;
    int to = outAt;
    IntVector c0 = INT.cast(INTS.fromArray(pass.biases, column));
    FloatVector c1 = FLOAT.cast(FLOATS.fromArray(pass.multipliers, column));
    FloatVector c2 = FLOAT.cast(FloatVector.broadcast(FLOATS, Rounding.ROUNDER));
    IntVector c3 = INT.cast(IntVector.broadcast(INTS, Rounding.NAN_SHIFT + pass.zeroPoint));
    IntVector c4 = INT.cast(IntVector.broadcast(INTS, Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.min));
    IntVector c5 = INT.cast(IntVector.broadcast(INTS, Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.min + 0xFF));
    FloatVector c6 = FLOAT.cast(FloatVector.broadcast(FLOATS, 0.5f));
    FloatVector c7 = FLOAT.cast(FloatVector.broadcast(FLOATS, Float.intBitsToFloat(Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.inputZeroPoint) * -0.5f));
    FloatVector c8 = FLOAT.cast(FloatVector.broadcast(FLOATS, pass.scale));
    FloatVector c9 = FLOAT.cast(FLOATS.fromArray(pass.factor.values(), pass.factor.offset() + (column & pass.factor.mask())));
    FloatVector c10 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column & pass.addend.mask())));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep) {
      IntVector v0 = INT.cast(INTS.fromArray(in, from));
      IntVector v1 = v0.add(c0);
      FloatVector v2 = FLOAT.cast(INT.cast(v1).convert(VectorOperators.I2F, 0));
      FloatVector v3 = v2.mul(c1);
      FloatVector v4 = FLOAT.cast(v3).add(c2);
      IntVector v5 = INT.cast(FLOAT.cast(v4).reinterpretAsInts());
      IntVector v6 = v5.add(c3);
      IntVector v7 = INT.cast(v6).max(c4);
      IntVector v8 = INT.cast(v7).min(c5);
      FloatVector v9 = FLOAT.cast(INT.cast(v8).reinterpretAsFloats());
      FloatVector v10 = v9.fma(c6, c7);
      FloatVector v11 = FLOAT.cast(v10).mul(c8);
      FloatVector v12 = FLOAT.cast(v11).mul(c9);
      FloatVector v13 = FLOAT.cast(v12).add(c10);
      FLOAT.cast(v13).intoArray(out, to);
    }
  }

  @Override
  public void warmUp(SampleOperands s, int[] trips) {
    for (int n : trips) {
      run(s.pass, 0, LANES, n * n, s.ints, 0, 0, s.ints, 0, 0, s.floats, 2 * LANES, 0);
      run(s.pass, 0, 2 * LANES, n * n, s.ints, 0, 0, s.ints, 0, 0, s.floats, 2 * LANES, 0);
    }
  }
}
