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

/** The pass for {@code Formula.QUANTIZE_BY_RECIPROCAL}. */
final class QuantizeByReciprocalPass extends PassKernel {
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
    FloatVector c0 = FLOAT.cast(FLOATS.fromArray(pass.factor.values(), pass.factor.offset() + (column & pass.factor.mask())));
    FloatVector c1 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column & pass.addend.mask())));
    FloatVector c2 = FLOAT.cast(FLOATS.fromArray(pass.lastFactor.values(), pass.lastFactor.offset() + (column & pass.lastFactor.mask())));
    FloatVector c3 = FLOAT.cast(FloatVector.broadcast(FLOATS, pass.alpha));
    IntVector c4 = INT.cast(IntVector.broadcast(INTS, Float.floatToRawIntBits(Rounding.ROUNDER)));
    FloatVector c5 = FLOAT.cast(FloatVector.broadcast(FLOATS, -pass.scale));
    FloatVector c6 = FLOAT.cast(FloatVector.broadcast(FLOATS, Rounding.ROUNDER));
    IntVector c7 = INT.cast(IntVector.broadcast(INTS, Rounding.NAN_SHIFT + pass.zeroPoint));
    IntVector c8 = INT.cast(IntVector.broadcast(INTS, Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.min));
    IntVector c9 = INT.cast(IntVector.broadcast(INTS, Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.min + 0xFF));
    FloatVector c10 = FLOAT.cast(FLOATS.fromArray(pass.factor.values(), pass.factor.offset() + (column + LANES & pass.factor.mask())));
    FloatVector c11 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column + LANES & pass.addend.mask())));
    FloatVector c12 = FLOAT.cast(FLOATS.fromArray(pass.lastFactor.values(), pass.lastFactor.offset() + (column + LANES & pass.lastFactor.mask())));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep) {
      FloatVector v0 = FLOAT.cast(FLOATS.fromArray(in, from));
      FloatVector v1 = v0.mul(c0);
      FloatVector v2 = FLOAT.cast(v1).add(c1);
      FloatVector v3 = FLOAT.cast(v2).mul(c2);
      FloatVector v4 = FLOAT.cast(v3).mul(c3);
      IntVector v5 = INT.cast(FLOAT.cast(v4).reinterpretAsInts());
      IntVector v6 = v5.min(c4);
      FloatVector v7 = FLOAT.cast(INT.cast(v6).reinterpretAsFloats());
      FloatVector v8 = v7.fma(c5, FLOAT.cast(v3));
      FloatVector v9 = FLOAT.cast(v8).fma(c3, v7);
      FloatVector v10 = FLOAT.cast(v9).add(c6);
      IntVector v11 = INT.cast(FLOAT.cast(v10).reinterpretAsInts());
      IntVector v12 = v11.add(c7);
      IntVector v13 = INT.cast(v12).max(c8);
      IntVector v14 = INT.cast(v13).min(c9);
      FloatVector v15 = FLOAT.cast(FLOATS.fromArray(in, from + LANES));
      FloatVector v16 = v15.mul(c10);
      FloatVector v17 = FLOAT.cast(v16).add(c11);
      FloatVector v18 = FLOAT.cast(v17).mul(c12);
      FloatVector v19 = FLOAT.cast(v18).mul(c3);
      IntVector v20 = INT.cast(FLOAT.cast(v19).reinterpretAsInts());
      IntVector v21 = v20.min(c4);
      FloatVector v22 = FLOAT.cast(INT.cast(v21).reinterpretAsFloats());
      FloatVector v23 = v22.fma(c5, FLOAT.cast(v18));
      FloatVector v24 = FLOAT.cast(v23).fma(c3, v22);
      FloatVector v25 = FLOAT.cast(v24).add(c6);
      IntVector v26 = INT.cast(FLOAT.cast(v25).reinterpretAsInts());
      IntVector v27 = v26.add(c7);
      IntVector v28 = INT.cast(v27).max(c8);
      IntVector v29 = INT.cast(v28).min(c9);
      if (LANES == Integer.BYTES) {
        int word = INT.cast(INT.cast(INT.cast(v14).and(LOW_BYTES)).lanewise(VectorOperators.LSHL, BYTE_PLACES))
            .reduceLanes(VectorOperators.ADD);
        WORDS.set(out, to, word);
      } else {
        // These compile to nothing; the generator's InliningCutoff says why.
        FloatVector unused = FLOAT.cast(FloatVector.broadcast(FLOATS, 1));
        unused = FLOAT.cast(unused.add(unused));
        unused = FLOAT.cast(unused.add(unused));
        unused = FLOAT.cast(unused.add(unused));
        unused = FLOAT.cast(unused.add(unused));
        unused = FLOAT.cast(unused.add(unused));
        unused = FLOAT.cast(unused.add(unused));
        unused = FLOAT.cast(unused.add(unused));
        unused = FLOAT.cast(unused.add(unused));
        unused = FLOAT.cast(unused.add(unused));
        unused = FLOAT.cast(unused.add(unused));
        FEW.cast(INT.cast(v14).convertShape(VectorOperators.I2B, FEW_BYTES, 0)).intoArray(out, to);
      }
      if (LANES == Integer.BYTES) {
        int word = INT.cast(INT.cast(INT.cast(v29).and(LOW_BYTES)).lanewise(VectorOperators.LSHL, BYTE_PLACES))
            .reduceLanes(VectorOperators.ADD);
        WORDS.set(out, to + LANES, word);
      } else {
        FEW.cast(INT.cast(v29).convertShape(VectorOperators.I2B, FEW_BYTES, 0)).intoArray(out, to + LANES);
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
    FloatVector c0 = FLOAT.cast(FLOATS.fromArray(pass.factor.values(), pass.factor.offset() + (column & pass.factor.mask())));
    FloatVector c1 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column & pass.addend.mask())));
    FloatVector c2 = FLOAT.cast(FLOATS.fromArray(pass.lastFactor.values(), pass.lastFactor.offset() + (column & pass.lastFactor.mask())));
    FloatVector c3 = FLOAT.cast(FloatVector.broadcast(FLOATS, pass.alpha));
    IntVector c4 = INT.cast(IntVector.broadcast(INTS, Float.floatToRawIntBits(Rounding.ROUNDER)));
    FloatVector c5 = FLOAT.cast(FloatVector.broadcast(FLOATS, -pass.scale));
    FloatVector c6 = FLOAT.cast(FloatVector.broadcast(FLOATS, Rounding.ROUNDER));
    IntVector c7 = INT.cast(IntVector.broadcast(INTS, Rounding.NAN_SHIFT + pass.zeroPoint));
    IntVector c8 = INT.cast(IntVector.broadcast(INTS, Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.min));
    IntVector c9 = INT.cast(IntVector.broadcast(INTS, Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.min + 0xFF));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep) {
      FloatVector v0 = FLOAT.cast(FLOATS.fromArray(in, from));
      FloatVector v1 = v0.mul(c0);
      FloatVector v2 = FLOAT.cast(v1).add(c1);
      FloatVector v3 = FLOAT.cast(v2).mul(c2);
      FloatVector v4 = FLOAT.cast(v3).mul(c3);
      IntVector v5 = INT.cast(FLOAT.cast(v4).reinterpretAsInts());
      IntVector v6 = v5.min(c4);
      FloatVector v7 = FLOAT.cast(INT.cast(v6).reinterpretAsFloats());
      FloatVector v8 = v7.fma(c5, FLOAT.cast(v3));
      FloatVector v9 = FLOAT.cast(v8).fma(c3, v7);
      FloatVector v10 = FLOAT.cast(v9).add(c6);
      IntVector v11 = INT.cast(FLOAT.cast(v10).reinterpretAsInts());
      IntVector v12 = v11.add(c7);
      IntVector v13 = INT.cast(v12).max(c8);
      IntVector v14 = INT.cast(v13).min(c9);
      if (LANES == Integer.BYTES) {
        int word = INT.cast(INT.cast(INT.cast(v14).and(LOW_BYTES)).lanewise(VectorOperators.LSHL, BYTE_PLACES))
            .reduceLanes(VectorOperators.ADD);
        WORDS.set(out, to, word);
      } else {
        FEW.cast(INT.cast(v14).convertShape(VectorOperators.I2B, FEW_BYTES, 0)).intoArray(out, to);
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
