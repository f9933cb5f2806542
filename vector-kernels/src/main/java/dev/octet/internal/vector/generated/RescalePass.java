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

/** The pass for {@code Formula.RESCALE}. */
final class RescalePass extends PassKernel {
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
    FloatVector c2 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column & pass.addend.mask())));
    IntVector c3 = INT.cast(INTS.fromArray(pass.biases, column + LANES));
    FloatVector c4 = FLOAT.cast(FLOATS.fromArray(pass.multipliers, column + LANES));
    FloatVector c5 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column + LANES & pass.addend.mask())));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep) {
      IntVector v0 = INT.cast(INTS.fromArray(in, from));
      IntVector v1 = v0.add(c0);
      FloatVector v2 = FLOAT.cast(INT.cast(v1).convert(VectorOperators.I2F, 0));
      FloatVector v3 = v2.mul(c1);
      FloatVector v4 = FLOAT.cast(v3).add(c2);
      IntVector v5 = INT.cast(INTS.fromArray(in, from + LANES));
      IntVector v6 = v5.add(c3);
      FloatVector v7 = FLOAT.cast(INT.cast(v6).convert(VectorOperators.I2F, 0));
      FloatVector v8 = v7.mul(c4);
      FloatVector v9 = FLOAT.cast(v8).add(c5);
      FLOAT.cast(v4).intoArray(out, to);
      FLOAT.cast(v9).intoArray(out, to + LANES);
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
    FloatVector c2 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column & pass.addend.mask())));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep) {
      IntVector v0 = INT.cast(INTS.fromArray(in, from));
      IntVector v1 = v0.add(c0);
      FloatVector v2 = FLOAT.cast(INT.cast(v1).convert(VectorOperators.I2F, 0));
      FloatVector v3 = v2.mul(c1);
      FloatVector v4 = FLOAT.cast(v3).add(c2);
      FLOAT.cast(v4).intoArray(out, to);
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
