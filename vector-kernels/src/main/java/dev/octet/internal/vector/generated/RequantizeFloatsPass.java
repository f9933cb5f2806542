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

/** The pass for {@code Formula.REQUANTIZE_FLOATS}. */
final class RequantizeFloatsPass extends PassKernel {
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
    byte[] out = (byte[]) outArray;
    int from = inAt;
    int to = outAt;
    IntVector c0 = INT.cast(INTS.fromArray(pass.biases, column));
    IntVector c1 = INT.cast(IntVector.broadcast(INTS, 0x7F));
    FloatVector c2 = FLOAT.cast(INT.cast(c0.and(c1)).convert(VectorOperators.I2F, 0));
    IntVector c3 = INT.cast(IntVector.broadcast(INTS, ~0x7F));
    FloatVector c4 = FLOAT.cast(INT.cast(c0.and(c3)).convert(VectorOperators.I2F, 0));
    FloatVector c5 = FLOAT.cast(FLOATS.fromArray(pass.multipliers, column));
    FloatVector c6 = FLOAT.cast(FloatVector.broadcast(FLOATS, Rounding.ROUNDER));
    IntVector c7 = INT.cast(IntVector.broadcast(INTS, Rounding.NAN_SHIFT + pass.zeroPoint));
    IntVector c8 = INT.cast(IntVector.broadcast(INTS, Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.min));
    IntVector c9 = INT.cast(IntVector.broadcast(INTS, Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.min + 0xFF));
    IntVector c10 = INT.cast(INTS.fromArray(pass.biases, column + LANES));
    FloatVector c11 = FLOAT.cast(INT.cast(c10.and(c1)).convert(VectorOperators.I2F, 0));
    FloatVector c12 = FLOAT.cast(INT.cast(c10.and(c3)).convert(VectorOperators.I2F, 0));
    FloatVector c13 = FLOAT.cast(FLOATS.fromArray(pass.multipliers, column + LANES));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep) {
      FloatVector v0 = FLOAT.cast(FLOATS.fromArray(in, from));
      FloatVector v1 = v0.add(c2);
      FloatVector v2 = FLOAT.cast(v1).add(c4);
      FloatVector v3 = FLOAT.cast(v2).mul(c5);
      FloatVector v4 = FLOAT.cast(v3).add(c6);
      IntVector v5 = INT.cast(FLOAT.cast(v4).reinterpretAsInts());
      IntVector v6 = v5.add(c7);
      IntVector v7 = INT.cast(v6).max(c8);
      IntVector v8 = INT.cast(v7).min(c9);
      FloatVector v9 = FLOAT.cast(FLOATS.fromArray(in, from + LANES));
      FloatVector v10 = v9.add(c11);
      FloatVector v11 = FLOAT.cast(v10).add(c12);
      FloatVector v12 = FLOAT.cast(v11).mul(c13);
      FloatVector v13 = FLOAT.cast(v12).add(c6);
      IntVector v14 = INT.cast(FLOAT.cast(v13).reinterpretAsInts());
      IntVector v15 = v14.add(c7);
      IntVector v16 = INT.cast(v15).max(c8);
      IntVector v17 = INT.cast(v16).min(c9);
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
    float[] in = (float[]) inArray;
    byte[] out = (byte[]) outArray;
    int from = inAt;
    int to = outAt;
    IntVector c0 = INT.cast(INTS.fromArray(pass.biases, column));
    IntVector c1 = INT.cast(IntVector.broadcast(INTS, 0x7F));
    FloatVector c2 = FLOAT.cast(INT.cast(c0.and(c1)).convert(VectorOperators.I2F, 0));
    IntVector c3 = INT.cast(IntVector.broadcast(INTS, ~0x7F));
    FloatVector c4 = FLOAT.cast(INT.cast(c0.and(c3)).convert(VectorOperators.I2F, 0));
    FloatVector c5 = FLOAT.cast(FLOATS.fromArray(pass.multipliers, column));
    FloatVector c6 = FLOAT.cast(FloatVector.broadcast(FLOATS, Rounding.ROUNDER));
    IntVector c7 = INT.cast(IntVector.broadcast(INTS, Rounding.NAN_SHIFT + pass.zeroPoint));
    IntVector c8 = INT.cast(IntVector.broadcast(INTS, Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.min));
    IntVector c9 = INT.cast(IntVector.broadcast(INTS, Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.min + 0xFF));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep) {
      FloatVector v0 = FLOAT.cast(FLOATS.fromArray(in, from));
      FloatVector v1 = v0.add(c2);
      FloatVector v2 = FLOAT.cast(v1).add(c4);
      FloatVector v3 = FLOAT.cast(v2).mul(c5);
      FloatVector v4 = FLOAT.cast(v3).add(c6);
      IntVector v5 = INT.cast(FLOAT.cast(v4).reinterpretAsInts());
      IntVector v6 = v5.add(c7);
      IntVector v7 = INT.cast(v6).max(c8);
      IntVector v8 = INT.cast(v7).min(c9);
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
      run(s.pass, 0, LANES, n * n, s.floats, 0, 0, s.floats, 0, 0, s.bytes, 2 * LANES, 0);
      run(s.pass, 0, 2 * LANES, n * n, s.floats, 0, 0, s.floats, 0, 0, s.bytes, 2 * LANES, 0);
    }
  }
}
