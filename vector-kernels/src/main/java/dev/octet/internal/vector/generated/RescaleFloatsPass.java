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
import jdk.incubator.vector.VectorOperators;

/** The pass for {@code Formula.RESCALE_FLOATS}. */
final class RescaleFloatsPass extends PassKernel {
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
    FloatVector c4 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column & pass.addend.mask())));
    IntVector c5 = INT.cast(INTS.fromArray(pass.biases, second));
    FloatVector c6 = FLOAT.cast(FLOATS.fromArray(pass.multipliers, second));
    FloatVector c7 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (second & pass.addend.mask())));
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
        FloatVector v9 = FLOAT.cast(FLOATS.fromArray(in, from + LANES));
        IntVector v10 = c5.and(c1);
        FloatVector v11 = FLOAT.cast(INT.cast(v10).convert(VectorOperators.I2F, 0));
        FloatVector v12 = v9.add(v11);
        IntVector v13 = c5.and(c2);
        FloatVector v14 = FLOAT.cast(INT.cast(v13).convert(VectorOperators.I2F, 0));
        FloatVector v15 = FLOAT.cast(v12).add(v14);
        FloatVector v16 = FLOAT.cast(v15).mul(c6);
        FloatVector v17 = FLOAT.cast(v16).add(c7);
        FLOAT.cast(v8).intoArray(out, to);
        FLOAT.cast(v17).intoArray(out, to + LANES);
      }
    } else {
      for (int left = rows; left > 0; left--, from += inStep, to += outStep) {
        FloatVector v18 = FLOAT.cast(FLOATS.fromArray(in, from));
        IntVector v19 = c0.and(c1);
        FloatVector v20 = FLOAT.cast(INT.cast(v19).convert(VectorOperators.I2F, 0));
        FloatVector v21 = v18.add(v20);
        IntVector v22 = c0.and(c2);
        FloatVector v23 = FLOAT.cast(INT.cast(v22).convert(VectorOperators.I2F, 0));
        FloatVector v24 = FLOAT.cast(v21).add(v23);
        FloatVector v25 = FLOAT.cast(v24).mul(c3);
        FloatVector v26 = FLOAT.cast(v25).add(c4);
        FLOAT.cast(v26).intoArray(out, to);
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
