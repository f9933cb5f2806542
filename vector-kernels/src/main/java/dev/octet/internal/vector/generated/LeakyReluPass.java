// Generated from KernelTable.java; docs/kernels.md says how. Do not edit.
package dev.octet.internal.vector.generated;

import static dev.octet.internal.vector.Species.FLOAT;
import static dev.octet.internal.vector.Species.FLOATS;
import static dev.octet.internal.vector.Species.LANES;
import dev.octet.internal.kernel.micro.Pass;
import dev.octet.internal.kernel.micro.PassKernel;
import dev.octet.internal.kernel.micro.SampleOperands;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/** The pass for {@code Formula.LEAKY_RELU}. */
final class LeakyReluPass extends PassKernel {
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
    FloatVector c0 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column & pass.addend.mask())));
    FloatVector c1 = FLOAT.cast(FloatVector.broadcast(FLOATS, pass.alpha));
    FloatVector c2 = FLOAT.cast(FloatVector.broadcast(FLOATS, 0f));
    FloatVector c3 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column + LANES & pass.addend.mask())));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep) {
      FloatVector v0 = FLOAT.cast(FLOATS.fromArray(in, from));
      FloatVector v1 = v0.add(c0);
      FloatVector v2 = FLOAT.cast(v1).mul(c1);
      FloatVector v3 = FLOAT.cast(FLOAT.cast(v2).blend(FLOAT.cast(v1), FLOAT.cast(v1).compare(VectorOperators.GE, c2)));
      FloatVector v4 = FLOAT.cast(FLOATS.fromArray(in, from + LANES));
      FloatVector v5 = v4.add(c3);
      FloatVector v6 = FLOAT.cast(v5).mul(c1);
      FloatVector v7 = FLOAT.cast(FLOAT.cast(v6).blend(FLOAT.cast(v5), FLOAT.cast(v5).compare(VectorOperators.GE, c2)));
      v3.intoArray(out, to);
      v7.intoArray(out, to + LANES);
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
    FloatVector c0 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column & pass.addend.mask())));
    FloatVector c1 = FLOAT.cast(FloatVector.broadcast(FLOATS, pass.alpha));
    FloatVector c2 = FLOAT.cast(FloatVector.broadcast(FLOATS, 0f));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep) {
      FloatVector v0 = FLOAT.cast(FLOATS.fromArray(in, from));
      FloatVector v1 = v0.add(c0);
      FloatVector v2 = FLOAT.cast(v1).mul(c1);
      FloatVector v3 = FLOAT.cast(FLOAT.cast(v2).blend(FLOAT.cast(v1), FLOAT.cast(v1).compare(VectorOperators.GE, c2)));
      v3.intoArray(out, to);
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
