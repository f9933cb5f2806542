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

/** The pass for {@code Formula.ROUND_TRIP_FLOATS}. */
final class RoundTripFloatsPass extends PassKernel {
  @Override
  public void run(Pass pass, int column, int count, int rows, Object inArray, int inAt, int inStep, Object otherArray, int otherAt, int otherStep, Object outArray, int outAt, int outStep) {
    if (KernelWarmUp.isEmpty(rows)) {
      return;
    }
    int second = count > LANES ? column + LANES : column;
    float[] in = (float[]) inArray;
    float[] out = (float[]) outArray;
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
    FloatVector c8 = FLOAT.cast(FloatVector.broadcast(FLOATS, 0.5f));
    FloatVector c9 = FLOAT.cast(FloatVector.broadcast(FLOATS, Float.intBitsToFloat(Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.inputZeroPoint) * -0.5f));
    FloatVector c10 = FLOAT.cast(FloatVector.broadcast(FLOATS, pass.scale));
    FloatVector c11 = FLOAT.cast(FLOATS.fromArray(pass.factor.values(), pass.factor.offset() + (column & pass.factor.mask())));
    FloatVector c12 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column & pass.addend.mask())));
    IntVector c13 = INT.cast(INTS.fromArray(pass.biases, second));
    FloatVector c14 = FLOAT.cast(FLOATS.fromArray(pass.multipliers, second));
    FloatVector c15 = FLOAT.cast(FLOATS.fromArray(pass.factor.values(), pass.factor.offset() + (second & pass.factor.mask())));
    FloatVector c16 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (second & pass.addend.mask())));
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
        FloatVector v13 = FLOAT.cast(INT.cast(v12).reinterpretAsFloats());
        FloatVector v14 = v13.fma(c8, c9);
        FloatVector v15 = FLOAT.cast(v14).mul(c10);
        FloatVector v16 = FLOAT.cast(v15).mul(c11);
        FloatVector v17 = FLOAT.cast(v16).add(c12);
        FloatVector v18 = FLOAT.cast(FLOATS.fromArray(in, from + LANES));
        IntVector v19 = c13.and(c1);
        FloatVector v20 = FLOAT.cast(INT.cast(v19).convert(VectorOperators.I2F, 0));
        FloatVector v21 = v18.add(v20);
        IntVector v22 = c13.and(c2);
        FloatVector v23 = FLOAT.cast(INT.cast(v22).convert(VectorOperators.I2F, 0));
        FloatVector v24 = FLOAT.cast(v21).add(v23);
        FloatVector v25 = FLOAT.cast(v24).mul(c14);
        FloatVector v26 = FLOAT.cast(v25).add(c4);
        IntVector v27 = INT.cast(FLOAT.cast(v26).reinterpretAsInts());
        IntVector v28 = v27.add(c5);
        IntVector v29 = INT.cast(v28).max(c6);
        IntVector v30 = INT.cast(v29).min(c7);
        FloatVector v31 = FLOAT.cast(INT.cast(v30).reinterpretAsFloats());
        FloatVector v32 = v31.fma(c8, c9);
        FloatVector v33 = FLOAT.cast(v32).mul(c10);
        FloatVector v34 = FLOAT.cast(v33).mul(c15);
        FloatVector v35 = FLOAT.cast(v34).add(c16);
        FLOAT.cast(v17).intoArray(out, to);
        FLOAT.cast(v35).intoArray(out, to + LANES);
      }
    } else {
      for (int left = rows; left > 0; left--, from += inStep, to += outStep) {
        FloatVector v36 = FLOAT.cast(FLOATS.fromArray(in, from));
        IntVector v37 = c0.and(c1);
        FloatVector v38 = FLOAT.cast(INT.cast(v37).convert(VectorOperators.I2F, 0));
        FloatVector v39 = v36.add(v38);
        IntVector v40 = c0.and(c2);
        FloatVector v41 = FLOAT.cast(INT.cast(v40).convert(VectorOperators.I2F, 0));
        FloatVector v42 = FLOAT.cast(v39).add(v41);
        FloatVector v43 = FLOAT.cast(v42).mul(c3);
        FloatVector v44 = FLOAT.cast(v43).add(c4);
        IntVector v45 = INT.cast(FLOAT.cast(v44).reinterpretAsInts());
        IntVector v46 = v45.add(c5);
        IntVector v47 = INT.cast(v46).max(c6);
        IntVector v48 = INT.cast(v47).min(c7);
        FloatVector v49 = FLOAT.cast(INT.cast(v48).reinterpretAsFloats());
        FloatVector v50 = v49.fma(c8, c9);
        FloatVector v51 = FLOAT.cast(v50).mul(c10);
        FloatVector v52 = FLOAT.cast(v51).mul(c11);
        FloatVector v53 = FLOAT.cast(v52).add(c12);
        FLOAT.cast(v53).intoArray(out, to);
      }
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
