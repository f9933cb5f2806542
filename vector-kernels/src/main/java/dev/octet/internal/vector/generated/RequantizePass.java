// Generated from KernelTable.java; docs/kernels.md says how. Do not edit.
package dev.octet.internal.vector.generated;

import static dev.octet.internal.vector.Species.BYTE_PLACES;
import static dev.octet.internal.vector.Species.FEW;
import static dev.octet.internal.vector.Species.FEW_BYTES;
import static dev.octet.internal.vector.Species.FLOAT;
import static dev.octet.internal.vector.Species.FLOATS;
import static dev.octet.internal.vector.Species.INT;
import static dev.octet.internal.vector.Species.INTS;
import static dev.octet.internal.vector.Species.LANES;
import static dev.octet.internal.vector.Species.LOW_BYTES;
import static dev.octet.internal.vector.Species.WORDS;
import dev.octet.internal.kernel.micro.Pass;
import dev.octet.internal.kernel.micro.PassKernel;
import dev.octet.internal.kernel.micro.Rounding;
import dev.octet.internal.kernel.micro.SampleOperands;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;

/** The pass for {@code Formula.REQUANTIZE}. */
final class RequantizePass extends PassKernel {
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
    byte[] out = (byte[]) outArray;
    int from = inAt;
    int to = outAt;
    IntVector c0 = INT.cast(INTS.fromArray(pass.biases, column));
    FloatVector c1 = FLOAT.cast(FLOATS.fromArray(pass.multipliers, column));
    FloatVector c2 = FLOAT.cast(FloatVector.broadcast(FLOATS, Rounding.ROUNDER));
    IntVector c3 = INT.cast(IntVector.broadcast(INTS, Rounding.NAN_SHIFT + pass.zeroPoint));
    IntVector c4 = INT.cast(IntVector.broadcast(INTS, Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.min));
    IntVector c5 = INT.cast(IntVector.broadcast(INTS, Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.min + 0xFF));
    IntVector c6 = INT.cast(INTS.fromArray(pass.biases, column + LANES));
    FloatVector c7 = FLOAT.cast(FLOATS.fromArray(pass.multipliers, column + LANES));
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
      IntVector v9 = INT.cast(INTS.fromArray(in, from + LANES));
      IntVector v10 = v9.add(c6);
      FloatVector v11 = FLOAT.cast(INT.cast(v10).convert(VectorOperators.I2F, 0));
      FloatVector v12 = v11.mul(c7);
      FloatVector v13 = FLOAT.cast(v12).add(c2);
      IntVector v14 = INT.cast(FLOAT.cast(v13).reinterpretAsInts());
      IntVector v15 = v14.add(c3);
      IntVector v16 = INT.cast(v15).max(c4);
      IntVector v17 = INT.cast(v16).min(c5);
      if (LANES == Integer.BYTES) {
        int word = INT.cast(INT.cast(INT.cast(v8).and(LOW_BYTES)).lanewise(VectorOperators.LSHL, BYTE_PLACES))
            .reduceLanes(VectorOperators.ADD);
        WORDS.set(out, to, word);
      } else {
        FEW.cast(INT.cast(v8).convertShape(VectorOperators.I2B, FEW_BYTES, 0)).intoArray(out, to);
      }
      if (LANES == Integer.BYTES) {
        int word = INT.cast(INT.cast(INT.cast(v17).and(LOW_BYTES)).lanewise(VectorOperators.LSHL, BYTE_PLACES))
            .reduceLanes(VectorOperators.ADD);
        WORDS.set(out, to + LANES, word);
      } else {
        FEW.cast(INT.cast(v17).convertShape(VectorOperators.I2B, FEW_BYTES, 0)).intoArray(out, to + LANES);
      }
    }
  }

  private static void single(Pass pass, int column, int count, int rows, Object inArray, int inAt, int inStep, Object otherArray, int otherAt, int otherStep, Object outArray, int outAt, int outStep) {
    if (KernelWarmUp.isEmpty(rows)) {
      return;
    }
    int[] in = (int[]) inArray;
    byte[] out = (byte[]) outArray;
    int from = inAt;
    int to = outAt;
    IntVector c0 = INT.cast(INTS.fromArray(pass.biases, column));
    FloatVector c1 = FLOAT.cast(FLOATS.fromArray(pass.multipliers, column));
    FloatVector c2 = FLOAT.cast(FloatVector.broadcast(FLOATS, Rounding.ROUNDER));
    IntVector c3 = INT.cast(IntVector.broadcast(INTS, Rounding.NAN_SHIFT + pass.zeroPoint));
    IntVector c4 = INT.cast(IntVector.broadcast(INTS, Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.min));
    IntVector c5 = INT.cast(IntVector.broadcast(INTS, Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.min + 0xFF));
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
      if (LANES == Integer.BYTES) {
        int word = INT.cast(INT.cast(INT.cast(v8).and(LOW_BYTES)).lanewise(VectorOperators.LSHL, BYTE_PLACES))
            .reduceLanes(VectorOperators.ADD);
        WORDS.set(out, to, word);
      } else {
        FEW.cast(INT.cast(v8).convertShape(VectorOperators.I2B, FEW_BYTES, 0)).intoArray(out, to);
      }
    }
  }

  @Override
  public void warmUp(SampleOperands s, int[] trips) {
    for (int n : trips) {
      run(s.pass, 0, LANES, n * n, s.ints, 0, 0, s.ints, 0, 0, s.bytes, 2 * LANES, 0);
      run(s.pass, 0, 2 * LANES, n * n, s.ints, 0, 0, s.ints, 0, 0, s.bytes, 2 * LANES, 0);
    }
  }
}
