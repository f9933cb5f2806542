// Generated from KernelTable.java; docs/kernels.md says how. Do not edit.
package dev.octet.internal.vector.generated;

import static dev.octet.internal.vector.Species.BYTE_LIFTS;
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
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;

/** The pass for {@code Formula.ADD_BYTES}. */
final class AddBytesPass extends PassKernel {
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
    byte[] other = (byte[]) otherArray;
    int beside = otherAt;
    IntVector c0 = INT.cast(IntVector.broadcast(INTS, pass.mask));
    FloatVector c1 = FLOAT.cast(FloatVector.broadcast(FLOATS, pass.alpha));
    FloatVector c2 = FLOAT.cast(FloatVector.broadcast(FLOATS, pass.scale));
    FloatVector c3 = FLOAT.cast(FloatVector.broadcast(FLOATS, pass.beta));
    FloatVector c4 = FLOAT.cast(FloatVector.broadcast(FLOATS, pass.gamma));
    FloatVector c5 = FLOAT.cast(FloatVector.broadcast(FLOATS, Rounding.ROUNDER));
    IntVector c6 = INT.cast(IntVector.broadcast(INTS, Rounding.NAN_SHIFT + pass.zeroPoint));
    IntVector c7 = INT.cast(IntVector.broadcast(INTS, Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.min));
    IntVector c8 = INT.cast(IntVector.broadcast(INTS, Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.min + 0xFF));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep, beside += otherStep) {
      FloatVector v0 = FLOAT.cast(FLOATS.fromArray(in, from));
      IntVector v1;
      if (LANES == Integer.BYTES) {
        IntVector word = INT.cast(IntVector.broadcast(INTS, (int) WORDS.get(other, beside)));
        IntVector top = INT.cast(word.lanewise(VectorOperators.LSHL, BYTE_LIFTS));
        v1 = INT.cast(top.lanewise(VectorOperators.ASHR, 24));
      } else {
        ByteVector few = FEW.cast(FEW_BYTES.fromArray(other, beside));
        v1 = INT.cast(few.convertShape(VectorOperators.B2I, INTS, 0));
      }
      IntVector v2 = v1.and(c0);
      FloatVector v3 = FLOAT.cast(INT.cast(v2).convert(VectorOperators.I2F, 0));
      FloatVector v4 = v0.fma(c1, c2);
      FloatVector v5 = v3.fma(c3, FLOAT.cast(v4));
      FloatVector v6 = v0.fma(c4, FLOAT.cast(v5));
      FloatVector v7 = FLOAT.cast(v6).add(c5);
      IntVector v8 = INT.cast(FLOAT.cast(v7).reinterpretAsInts());
      IntVector v9 = v8.add(c6);
      IntVector v10 = INT.cast(v9).max(c7);
      IntVector v11 = INT.cast(v10).min(c8);
      FloatVector v12 = FLOAT.cast(FLOATS.fromArray(in, from + LANES));
      IntVector v13;
      if (LANES == Integer.BYTES) {
        IntVector word = INT.cast(IntVector.broadcast(INTS, (int) WORDS.get(other, beside + LANES)));
        IntVector top = INT.cast(word.lanewise(VectorOperators.LSHL, BYTE_LIFTS));
        v13 = INT.cast(top.lanewise(VectorOperators.ASHR, 24));
      } else {
        ByteVector few = FEW.cast(FEW_BYTES.fromArray(other, beside + LANES));
        v13 = INT.cast(few.convertShape(VectorOperators.B2I, INTS, 0));
      }
      IntVector v14 = v13.and(c0);
      FloatVector v15 = FLOAT.cast(INT.cast(v14).convert(VectorOperators.I2F, 0));
      FloatVector v16 = v12.fma(c1, c2);
      FloatVector v17 = v15.fma(c3, FLOAT.cast(v16));
      FloatVector v18 = v12.fma(c4, FLOAT.cast(v17));
      FloatVector v19 = FLOAT.cast(v18).add(c5);
      IntVector v20 = INT.cast(FLOAT.cast(v19).reinterpretAsInts());
      IntVector v21 = v20.add(c6);
      IntVector v22 = INT.cast(v21).max(c7);
      IntVector v23 = INT.cast(v22).min(c8);
      if (LANES == Integer.BYTES) {
        int word = INT.cast(INT.cast(INT.cast(v11).and(LOW_BYTES)).lanewise(VectorOperators.LSHL, BYTE_PLACES))
            .reduceLanes(VectorOperators.ADD);
        WORDS.set(out, to, word);
      } else {
        FEW.cast(INT.cast(v11).convertShape(VectorOperators.I2B, FEW_BYTES, 0)).intoArray(out, to);
      }
      if (LANES == Integer.BYTES) {
        int word = INT.cast(INT.cast(INT.cast(v23).and(LOW_BYTES)).lanewise(VectorOperators.LSHL, BYTE_PLACES))
            .reduceLanes(VectorOperators.ADD);
        WORDS.set(out, to + LANES, word);
      } else {
        FEW.cast(INT.cast(v23).convertShape(VectorOperators.I2B, FEW_BYTES, 0)).intoArray(out, to + LANES);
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
    byte[] other = (byte[]) otherArray;
    int beside = otherAt;
    IntVector c0 = INT.cast(IntVector.broadcast(INTS, pass.mask));
    FloatVector c1 = FLOAT.cast(FloatVector.broadcast(FLOATS, pass.alpha));
    FloatVector c2 = FLOAT.cast(FloatVector.broadcast(FLOATS, pass.scale));
    FloatVector c3 = FLOAT.cast(FloatVector.broadcast(FLOATS, pass.beta));
    FloatVector c4 = FLOAT.cast(FloatVector.broadcast(FLOATS, pass.gamma));
    FloatVector c5 = FLOAT.cast(FloatVector.broadcast(FLOATS, Rounding.ROUNDER));
    IntVector c6 = INT.cast(IntVector.broadcast(INTS, Rounding.NAN_SHIFT + pass.zeroPoint));
    IntVector c7 = INT.cast(IntVector.broadcast(INTS, Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.min));
    IntVector c8 = INT.cast(IntVector.broadcast(INTS, Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.min + 0xFF));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep, beside += otherStep) {
      FloatVector v0 = FLOAT.cast(FLOATS.fromArray(in, from));
      IntVector v1;
      if (LANES == Integer.BYTES) {
        IntVector word = INT.cast(IntVector.broadcast(INTS, (int) WORDS.get(other, beside)));
        IntVector top = INT.cast(word.lanewise(VectorOperators.LSHL, BYTE_LIFTS));
        v1 = INT.cast(top.lanewise(VectorOperators.ASHR, 24));
      } else {
        ByteVector few = FEW.cast(FEW_BYTES.fromArray(other, beside));
        v1 = INT.cast(few.convertShape(VectorOperators.B2I, INTS, 0));
      }
      IntVector v2 = v1.and(c0);
      FloatVector v3 = FLOAT.cast(INT.cast(v2).convert(VectorOperators.I2F, 0));
      FloatVector v4 = v0.fma(c1, c2);
      FloatVector v5 = v3.fma(c3, FLOAT.cast(v4));
      FloatVector v6 = v0.fma(c4, FLOAT.cast(v5));
      FloatVector v7 = FLOAT.cast(v6).add(c5);
      IntVector v8 = INT.cast(FLOAT.cast(v7).reinterpretAsInts());
      IntVector v9 = v8.add(c6);
      IntVector v10 = INT.cast(v9).max(c7);
      IntVector v11 = INT.cast(v10).min(c8);
      if (LANES == Integer.BYTES) {
        int word = INT.cast(INT.cast(INT.cast(v11).and(LOW_BYTES)).lanewise(VectorOperators.LSHL, BYTE_PLACES))
            .reduceLanes(VectorOperators.ADD);
        WORDS.set(out, to, word);
      } else {
        FEW.cast(INT.cast(v11).convertShape(VectorOperators.I2B, FEW_BYTES, 0)).intoArray(out, to);
      }
    }
  }

  @Override
  public void warmUp(SampleOperands s, int[] trips) {
    for (int n : trips) {
      run(s.pass, 0, LANES, n * n, s.floats, 0, 0, s.bytes, 0, 0, s.bytes, 2 * LANES, 0);
      run(s.pass, 0, 2 * LANES, n * n, s.floats, 0, 0, s.bytes, 0, 0, s.bytes, 2 * LANES, 0);
    }
  }
}
