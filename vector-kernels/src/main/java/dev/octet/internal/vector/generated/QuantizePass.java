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

/** The pass for {@code Formula.QUANTIZE}. */
final class QuantizePass extends PassKernel {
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
    byte[] out = (byte[]) outArray;
    int from = inAt;
    int to = outAt;
    FloatVector c0 = FLOAT.cast(FLOATS.fromArray(pass.factor.values(), pass.factor.offset() + (column & pass.factor.mask())));
    FloatVector c1 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column & pass.addend.mask())));
    FloatVector c2 = FLOAT.cast(FLOATS.fromArray(pass.lastFactor.values(), pass.lastFactor.offset() + (column & pass.lastFactor.mask())));
    FloatVector c3 = FLOAT.cast(FloatVector.broadcast(FLOATS, pass.scale));
    FloatVector c4 = FLOAT.cast(FloatVector.broadcast(FLOATS, Rounding.ROUNDER));
    IntVector c5 = INT.cast(IntVector.broadcast(INTS, Rounding.NAN_SHIFT + pass.zeroPoint));
    IntVector c6 = INT.cast(IntVector.broadcast(INTS, Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.min));
    IntVector c7 = INT.cast(IntVector.broadcast(INTS, Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT + pass.min + 0xFF));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep) {
      FloatVector v0 = FLOAT.cast(FLOATS.fromArray(in, from));
      FloatVector v1 = v0.mul(c0);
      FloatVector v2 = FLOAT.cast(v1).add(c1);
      FloatVector v3 = FLOAT.cast(v2).mul(c2);
      FloatVector v4 = FLOAT.cast(v3).div(c3);
      FloatVector v5 = FLOAT.cast(v4).add(c4);
      IntVector v6 = INT.cast(FLOAT.cast(v5).reinterpretAsInts());
      IntVector v7 = v6.add(c5);
      IntVector v8 = INT.cast(v7).max(c6);
      IntVector v9 = INT.cast(v8).min(c7);
      if (LANES == Integer.BYTES) {
        int word = INT.cast(INT.cast(INT.cast(v9).and(LOW_BYTES)).lanewise(VectorOperators.LSHL, BYTE_PLACES))
            .reduceLanes(VectorOperators.ADD);
        WORDS.set(out, to, word);
      } else {
        FEW.cast(INT.cast(v9).convertShape(VectorOperators.I2B, FEW_BYTES, 0)).intoArray(out, to);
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
