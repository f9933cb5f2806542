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
    if (KernelWarmUp.isEmpty(rows)) {
      return;
    }
    int second = count > LANES ? column + LANES : column;
    float[] in = (float[]) inArray;
    byte[] out = (byte[]) outArray;
    int from = inAt;
    int to = outAt;
    IntVector c0 = INT.cast(INTS.fromArray(pass.biases, column));
    IntVector c1 = INT.cast(IntVector.broadcast(INTS, 0x7F));
    IntVector c2 = INT.cast(IntVector.broadcast(INTS, ~0x7F));
    FloatVector c3 = FLOAT.cast(FLOATS.fromArray(pass.multipliers, column));
    FloatVector c4 = FLOAT.cast(FloatVector.broadcast(FLOATS, Rounding.ROUNDER));
    IntVector c5 = INT.cast(IntVector.broadcast(INTS, Rounding.NAN_SHIFT + pass.zeroPoint));
    IntVector c6 = INT.cast(IntVector.broadcast(INTS, Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.min));
    IntVector c7 = INT.cast(IntVector.broadcast(INTS, Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.min + 0xFF));
    IntVector c8 = INT.cast(INTS.fromArray(pass.biases, second));
    FloatVector c9 = FLOAT.cast(FLOATS.fromArray(pass.multipliers, second));
    if (count > LANES) {
      for (int left = rows; left > 0; left--, from += inStep, to += outStep) {
        FloatVector v0 = FLOAT.cast(FLOATS.fromArray(in, from));
        IntVector v1 = c0.and(c1);
        FloatVector v2 = FLOAT.cast(INT.cast(v1).convert(VectorOperators.I2F, 0));
        FloatVector v3 = v0.add(v2);
        IntVector v4 = c0.and(c2);
        FloatVector v5 = FLOAT.cast(INT.cast(v4).convert(VectorOperators.I2F, 0));
        FloatVector v6 = FLOAT.cast(v3).add(v5);
        FloatVector v7 = FLOAT.cast(v6).mul(c3);
        FloatVector v8 = FLOAT.cast(v7).add(c4);
        IntVector v9 = INT.cast(FLOAT.cast(v8).reinterpretAsInts());
        IntVector v10 = v9.add(c5);
        IntVector v11 = INT.cast(v10).max(c6);
        IntVector v12 = INT.cast(v11).min(c7);
        FloatVector v13 = FLOAT.cast(FLOATS.fromArray(in, from + LANES));
        IntVector v14 = c8.and(c1);
        FloatVector v15 = FLOAT.cast(INT.cast(v14).convert(VectorOperators.I2F, 0));
        FloatVector v16 = v13.add(v15);
        IntVector v17 = c8.and(c2);
        FloatVector v18 = FLOAT.cast(INT.cast(v17).convert(VectorOperators.I2F, 0));
        FloatVector v19 = FLOAT.cast(v16).add(v18);
        FloatVector v20 = FLOAT.cast(v19).mul(c9);
        FloatVector v21 = FLOAT.cast(v20).add(c4);
        IntVector v22 = INT.cast(FLOAT.cast(v21).reinterpretAsInts());
        IntVector v23 = v22.add(c5);
        IntVector v24 = INT.cast(v23).max(c6);
        IntVector v25 = INT.cast(v24).min(c7);
        if (LANES == Integer.BYTES) {
          int word = INT.cast(INT.cast(INT.cast(v12).and(LOW_BYTES)).lanewise(VectorOperators.LSHL, BYTE_PLACES))
              .reduceLanes(VectorOperators.ADD);
          WORDS.set(out, to, word);
        } else {
          FEW.cast(INT.cast(v12).convertShape(VectorOperators.I2B, FEW_BYTES, 0)).intoArray(out, to);
        }
        if (LANES == Integer.BYTES) {
          int word = INT.cast(INT.cast(INT.cast(v25).and(LOW_BYTES)).lanewise(VectorOperators.LSHL, BYTE_PLACES))
              .reduceLanes(VectorOperators.ADD);
          WORDS.set(out, to + LANES, word);
        } else {
          FEW.cast(INT.cast(v25).convertShape(VectorOperators.I2B, FEW_BYTES, 0)).intoArray(out, to + LANES);
        }
      }
    } else {
      for (int left = rows; left > 0; left--, from += inStep, to += outStep) {
        FloatVector v26 = FLOAT.cast(FLOATS.fromArray(in, from));
        IntVector v27 = c0.and(c1);
        FloatVector v28 = FLOAT.cast(INT.cast(v27).convert(VectorOperators.I2F, 0));
        FloatVector v29 = v26.add(v28);
        IntVector v30 = c0.and(c2);
        FloatVector v31 = FLOAT.cast(INT.cast(v30).convert(VectorOperators.I2F, 0));
        FloatVector v32 = FLOAT.cast(v29).add(v31);
        FloatVector v33 = FLOAT.cast(v32).mul(c3);
        FloatVector v34 = FLOAT.cast(v33).add(c4);
        IntVector v35 = INT.cast(FLOAT.cast(v34).reinterpretAsInts());
        IntVector v36 = v35.add(c5);
        IntVector v37 = INT.cast(v36).max(c6);
        IntVector v38 = INT.cast(v37).min(c7);
        if (LANES == Integer.BYTES) {
          int word = INT.cast(INT.cast(INT.cast(v38).and(LOW_BYTES)).lanewise(VectorOperators.LSHL, BYTE_PLACES))
              .reduceLanes(VectorOperators.ADD);
          WORDS.set(out, to, word);
        } else {
          FEW.cast(INT.cast(v38).convertShape(VectorOperators.I2B, FEW_BYTES, 0)).intoArray(out, to);
        }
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
