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
    IntVector c0 = INT.cast(INTS.fromArray(pass.biases, column));
    IntVector c1 = INT.cast(IntVector.broadcast(INTS, 0x7F));
    FloatVector c2 = FLOAT.cast(INT.cast(c0.and(c1)).convert(VectorOperators.I2F, 0));
    IntVector c3 = INT.cast(IntVector.broadcast(INTS, ~0x7F));
    FloatVector c4 = FLOAT.cast(INT.cast(c0.and(c3)).convert(VectorOperators.I2F, 0));
    FloatVector c5 = FLOAT.cast(FLOATS.fromArray(pass.multipliers, column));
    FloatVector c6 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column & pass.addend.mask())));
    IntVector c7 = INT.cast(INTS.fromArray(pass.biases, column + LANES));
    FloatVector c8 = FLOAT.cast(INT.cast(c7.and(c1)).convert(VectorOperators.I2F, 0));
    FloatVector c9 = FLOAT.cast(INT.cast(c7.and(c3)).convert(VectorOperators.I2F, 0));
    FloatVector c10 = FLOAT.cast(FLOATS.fromArray(pass.multipliers, column + LANES));
    FloatVector c11 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column + LANES & pass.addend.mask())));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep) {
      FloatVector v0 = FLOAT.cast(FLOATS.fromArray(in, from));
      FloatVector v1 = v0.add(c2);
      FloatVector v2 = FLOAT.cast(v1).add(c4);
      FloatVector v3 = FLOAT.cast(v2).mul(c5);
      FloatVector v4 = FLOAT.cast(v3).add(c6);
      FloatVector v5 = FLOAT.cast(FLOATS.fromArray(in, from + LANES));
      FloatVector v6 = v5.add(c8);
      FloatVector v7 = FLOAT.cast(v6).add(c9);
      FloatVector v8 = FLOAT.cast(v7).mul(c10);
      FloatVector v9 = FLOAT.cast(v8).add(c11);
      FLOAT.cast(v4).intoArray(out, to);
      FLOAT.cast(v9).intoArray(out, to + LANES);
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
    IntVector c0 = INT.cast(INTS.fromArray(pass.biases, column));
    IntVector c1 = INT.cast(IntVector.broadcast(INTS, 0x7F));
    FloatVector c2 = FLOAT.cast(INT.cast(c0.and(c1)).convert(VectorOperators.I2F, 0));
    IntVector c3 = INT.cast(IntVector.broadcast(INTS, ~0x7F));
    FloatVector c4 = FLOAT.cast(INT.cast(c0.and(c3)).convert(VectorOperators.I2F, 0));
    FloatVector c5 = FLOAT.cast(FLOATS.fromArray(pass.multipliers, column));
    FloatVector c6 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column & pass.addend.mask())));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep) {
      FloatVector v0 = FLOAT.cast(FLOATS.fromArray(in, from));
      FloatVector v1 = v0.add(c2);
      FloatVector v2 = FLOAT.cast(v1).add(c4);
      FloatVector v3 = FLOAT.cast(v2).mul(c5);
      FloatVector v4 = FLOAT.cast(v3).add(c6);
      FLOAT.cast(v4).intoArray(out, to);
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
