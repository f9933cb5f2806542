// Generated from KernelTable.java; docs/kernels.md says how. Do not edit.
package dev.octet.internal.vector.generated;

import static dev.octet.internal.vector.Species.BYTE_LIFTS;
import static dev.octet.internal.vector.Species.FEW;
import static dev.octet.internal.vector.Species.FEW_BYTES;
import static dev.octet.internal.vector.Species.FLOAT;
import static dev.octet.internal.vector.Species.FLOATS;
import static dev.octet.internal.vector.Species.INT;
import static dev.octet.internal.vector.Species.INTS;
import static dev.octet.internal.vector.Species.LANES;
import static dev.octet.internal.vector.Species.WORDS;
import dev.octet.internal.kernel.micro.Pass;
import dev.octet.internal.kernel.micro.PassKernel;
import dev.octet.internal.kernel.micro.SampleOperands;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;

/** The pass for {@code Formula.DEQUANTIZE}. */
final class DequantizePass extends PassKernel {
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
    byte[] in = (byte[]) inArray;
    float[] out = (float[]) outArray;
    int from = inAt;
    int to = outAt;
    IntVector c0 = INT.cast(IntVector.broadcast(INTS, pass.mask));
    IntVector c1 = INT.cast(IntVector.broadcast(INTS, pass.inputZeroPoint));
    FloatVector c2 = FLOAT.cast(FloatVector.broadcast(FLOATS, pass.scale));
    FloatVector c3 = FLOAT.cast(FLOATS.fromArray(pass.factor.values(), pass.factor.offset() + (column & pass.factor.mask())));
    FloatVector c4 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column & pass.addend.mask())));
    FloatVector c5 = FLOAT.cast(FLOATS.fromArray(pass.factor.values(), pass.factor.offset() + (column + LANES & pass.factor.mask())));
    FloatVector c6 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column + LANES & pass.addend.mask())));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep) {
      IntVector v0;
      if (LANES == Integer.BYTES) {
        IntVector word = INT.cast(IntVector.broadcast(INTS, (int) WORDS.get(in, from)));
        IntVector top = INT.cast(word.lanewise(VectorOperators.LSHL, BYTE_LIFTS));
        v0 = INT.cast(top.lanewise(VectorOperators.ASHR, 24));
      } else {
        ByteVector few = FEW.cast(FEW_BYTES.fromArray(in, from));
        v0 = INT.cast(few.convertShape(VectorOperators.B2I, INTS, 0));
      }
      IntVector v1 = v0.and(c0);
      IntVector v2 = INT.cast(v1).sub(c1);
      FloatVector v3 = FLOAT.cast(INT.cast(v2).convert(VectorOperators.I2F, 0));
      FloatVector v4 = v3.mul(c2);
      FloatVector v5 = FLOAT.cast(v4).mul(c3);
      FloatVector v6 = FLOAT.cast(v5).add(c4);
      IntVector v7;
      if (LANES == Integer.BYTES) {
        IntVector word = INT.cast(IntVector.broadcast(INTS, (int) WORDS.get(in, from + LANES)));
        IntVector top = INT.cast(word.lanewise(VectorOperators.LSHL, BYTE_LIFTS));
        v7 = INT.cast(top.lanewise(VectorOperators.ASHR, 24));
      } else {
        ByteVector few = FEW.cast(FEW_BYTES.fromArray(in, from + LANES));
        v7 = INT.cast(few.convertShape(VectorOperators.B2I, INTS, 0));
      }
      IntVector v8 = v7.and(c0);
      IntVector v9 = INT.cast(v8).sub(c1);
      FloatVector v10 = FLOAT.cast(INT.cast(v9).convert(VectorOperators.I2F, 0));
      FloatVector v11 = v10.mul(c2);
      FloatVector v12 = FLOAT.cast(v11).mul(c5);
      FloatVector v13 = FLOAT.cast(v12).add(c6);
      FLOAT.cast(v6).intoArray(out, to);
      FLOAT.cast(v13).intoArray(out, to + LANES);
    }
  }

  private static void single(Pass pass, int column, int count, int rows, Object inArray, int inAt, int inStep, Object otherArray, int otherAt, int otherStep, Object outArray, int outAt, int outStep) {
    if (KernelWarmUp.isEmpty(rows)) {
      return;
    }
    byte[] in = (byte[]) inArray;
    float[] out = (float[]) outArray;
    int from = inAt;
    int to = outAt;
    IntVector c0 = INT.cast(IntVector.broadcast(INTS, pass.mask));
    IntVector c1 = INT.cast(IntVector.broadcast(INTS, pass.inputZeroPoint));
    FloatVector c2 = FLOAT.cast(FloatVector.broadcast(FLOATS, pass.scale));
    FloatVector c3 = FLOAT.cast(FLOATS.fromArray(pass.factor.values(), pass.factor.offset() + (column & pass.factor.mask())));
    FloatVector c4 = FLOAT.cast(FLOATS.fromArray(pass.addend.values(), pass.addend.offset() + (column & pass.addend.mask())));
    for (int left = rows; left > 0; left--, from += inStep, to += outStep) {
      IntVector v0;
      if (LANES == Integer.BYTES) {
        IntVector word = INT.cast(IntVector.broadcast(INTS, (int) WORDS.get(in, from)));
        IntVector top = INT.cast(word.lanewise(VectorOperators.LSHL, BYTE_LIFTS));
        v0 = INT.cast(top.lanewise(VectorOperators.ASHR, 24));
      } else {
        ByteVector few = FEW.cast(FEW_BYTES.fromArray(in, from));
        v0 = INT.cast(few.convertShape(VectorOperators.B2I, INTS, 0));
      }
      IntVector v1 = v0.and(c0);
      IntVector v2 = INT.cast(v1).sub(c1);
      FloatVector v3 = FLOAT.cast(INT.cast(v2).convert(VectorOperators.I2F, 0));
      FloatVector v4 = v3.mul(c2);
      FloatVector v5 = FLOAT.cast(v4).mul(c3);
      FloatVector v6 = FLOAT.cast(v5).add(c4);
      FLOAT.cast(v6).intoArray(out, to);
    }
  }

  @Override
  public void warmUp(SampleOperands s, int[] trips) {
    for (int n : trips) {
      run(s.pass, 0, LANES, n * n, s.bytes, 0, 0, s.bytes, 0, 0, s.floats, 2 * LANES, 0);
      run(s.pass, 0, 2 * LANES, n * n, s.bytes, 0, 0, s.bytes, 0, 0, s.floats, 2 * LANES, 0);
    }
  }
}
