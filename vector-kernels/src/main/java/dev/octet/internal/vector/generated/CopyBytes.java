// Generated from KernelTable.java; docs/kernels.md says how. Do not edit.
package dev.octet.internal.vector.generated;

import static dev.octet.internal.vector.Species.BYTE_LIFTS;
import static dev.octet.internal.vector.Species.FEW;
import static dev.octet.internal.vector.Species.FEW_BYTES;
import static dev.octet.internal.vector.Species.FLOAT;
import static dev.octet.internal.vector.Species.INT;
import static dev.octet.internal.vector.Species.INTS;
import static dev.octet.internal.vector.Species.LANES;
import static dev.octet.internal.vector.Species.WORDS;
import dev.octet.internal.kernel.micro.CopyKernel;
import dev.octet.internal.kernel.micro.FloatTiles;
import dev.octet.internal.kernel.micro.SampleOperands;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;

/** Copies a rectangle of bytes to floats. */
final class CopyBytes extends CopyKernel {
  @Override
  public void run(Object source, int inAt, int inLine, int inStep, int mask, int zeroPoint, int lines, int count, float[] out, int outAt, int outLine, int outStep) {
    if (KernelWarmUp.isEmpty(lines)) {
      return;
    }
    byte[] in = (byte[]) source;
    IntVector c0 = INT.cast(IntVector.broadcast(INTS, mask));
    IntVector c1 = INT.cast(IntVector.broadcast(INTS, zeroPoint));
    if (outStep == 2 * LANES) {
      for (int line = 0; line < lines; line++) {
        int from = inAt + line * inLine;
        int to = outAt + line * outLine;
        for (int i = 0; i < count; i++, from += inStep) {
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
          v3.intoArray(out, i * (2 * LANES) + to);
        }
      }
    } else {
      if (outStep == FloatTiles.LEFT_PITCH) {
        for (int line = 0; line < lines; line++) {
          int from = inAt + line * inLine;
          int to = outAt + line * outLine;
          for (int i = 0; i < count; i++, from += inStep) {
            IntVector v4;
            if (LANES == Integer.BYTES) {
              IntVector word = INT.cast(IntVector.broadcast(INTS, (int) WORDS.get(in, from)));
              IntVector top = INT.cast(word.lanewise(VectorOperators.LSHL, BYTE_LIFTS));
              v4 = INT.cast(top.lanewise(VectorOperators.ASHR, 24));
            } else {
              ByteVector few = FEW.cast(FEW_BYTES.fromArray(in, from));
              v4 = INT.cast(few.convertShape(VectorOperators.B2I, INTS, 0));
            }
            IntVector v5 = v4.and(c0);
            IntVector v6 = INT.cast(v5).sub(c1);
            FloatVector v7 = FLOAT.cast(INT.cast(v6).convert(VectorOperators.I2F, 0));
            v7.intoArray(out, i * FloatTiles.LEFT_PITCH + to);
          }
        }
      } else {
        for (int line = 0; line < lines; line++) {
          int from = inAt + line * inLine;
          int to = outAt + line * outLine;
          for (int i = 0; i < count; i++, from += inStep) {
            IntVector v8;
            if (LANES == Integer.BYTES) {
              IntVector word = INT.cast(IntVector.broadcast(INTS, (int) WORDS.get(in, from)));
              IntVector top = INT.cast(word.lanewise(VectorOperators.LSHL, BYTE_LIFTS));
              v8 = INT.cast(top.lanewise(VectorOperators.ASHR, 24));
            } else {
              ByteVector few = FEW.cast(FEW_BYTES.fromArray(in, from));
              v8 = INT.cast(few.convertShape(VectorOperators.B2I, INTS, 0));
            }
            IntVector v9 = v8.and(c0);
            IntVector v10 = INT.cast(v9).sub(c1);
            FloatVector v11 = FLOAT.cast(INT.cast(v10).convert(VectorOperators.I2F, 0));
            v11.intoArray(out, i * outStep + to);
          }
        }
      }
    }
  }

  @Override
  public void warmUp(SampleOperands s, int[] trips) {
    for (int n : trips) {
      run(s.bytes, 0, 0, 0, -1, 0, n, n * n, s.floats, 0, 0, 2 * LANES);
      run(s.bytes, 0, 0, 0, -1, 0, n, n * n, s.floats, 0, 0, FloatTiles.LEFT_PITCH);
      run(s.bytes, 0, 0, 0, -1, 0, n, n * n, s.floats, 0, 0, 0);
    }
  }
}
