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

/** The pass for {@code Formula.PRELU}. */
final class PreluPass extends PassKernel {
  @Override
  public void run(Pass pass, int column, int count, int rows, Object inArray, int inAt, int inStep, Object otherArray, int otherAt, int otherStep, Object outArray, int outAt, int outStep) {
    if (count > LANES) {
      run(pass, column + LANES, LANES, rows, inArray, inAt + LANES, inStep, otherArray, otherAt + LANES,
          otherStep, outArray, outAt + LANES, outStep);
    }
    if (KernelWarmUp.isEmpty(rows)) {
      return;
    }
    float[] in = (float[]) inArray;
    float[] out = (float[]) outArray;
    int from = inAt;
    int to = outAt;
    float[] other = (float[]) otherArray;
    int beside = otherAt;
    FloatVector c0 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column & pass.addend.mask())));
    IntVector c1 = INT.cast(IntVector.broadcast(INTS, Integer.MIN_VALUE));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep, beside += otherStep) {
      FloatVector v0 = FLOAT.cast(FLOATS.fromArray(in, from));
      FloatVector v1 = FLOAT.cast(FLOATS.fromArray(other, beside));
      FloatVector v2 = v0.add(c0);
      IntVector v3 = INT.cast(FLOAT.cast(v2).reinterpretAsInts());
      IntVector v4 = INT.cast(v3.lanewise(VectorOperators.ASHR, 31));
      IntVector v5 = v3.and(v4);
      IntVector v6 = INT.cast(v3.lanewise(VectorOperators.XOR, INT.cast(v5)));
      IntVector v7 = v4.and(c1);
      IntVector v8 = v6.or(INT.cast(v7));
      FloatVector v9 = FLOAT.cast(INT.cast(v8).reinterpretAsFloats());
      FloatVector v10 = FLOAT.cast(INT.cast(v5).reinterpretAsFloats());
      FloatVector v11 = v1.mul(v10);
      FloatVector v12 = v9.add(FLOAT.cast(v11));
      FLOAT.cast(v12).intoArray(out, to);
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
