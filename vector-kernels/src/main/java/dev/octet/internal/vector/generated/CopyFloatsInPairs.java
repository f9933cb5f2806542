// Generated from KernelTable.java; docs/kernels.md says how. Do not edit.
package dev.octet.internal.vector.generated;

import static dev.octet.internal.vector.Species.FLOAT;
import static dev.octet.internal.vector.Species.FLOATS;
import static dev.octet.internal.vector.Species.LANES;
import dev.octet.internal.kernel.micro.CopyKernel;
import dev.octet.internal.kernel.micro.FloatTiles;
import dev.octet.internal.kernel.micro.SampleOperands;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import jdk.incubator.vector.FloatVector;

/** Copies a rectangle of floats to floats. */
final class CopyFloatsInPairs extends CopyKernel {
  @Override
  public void run(Object source, int inAt, int inLine, int inStep, int mask, int zeroPoint, int lines, int count, float[] out, int outAt, int outLine, int outStep) {
    if (KernelWarmUp.isEmpty(lines)) {
      return;
    }
    float[] in = (float[]) source;
    if (outStep == 2 * LANES) {
      for (int line = 0; line < lines; line++) {
        int from = inAt + line * inLine;
        int to = outAt + line * outLine;
        for (int i = 0; i < count; i++, from += inStep) {
          FloatVector v0 = FLOAT.cast(FLOATS.fromArray(in, from));
          v0.intoArray(out, i * (2 * LANES) + to);
          FloatVector v1 = FLOAT.cast(FLOATS.fromArray(in, from + LANES));
          v1.intoArray(out, i * (2 * LANES) + to + LANES);
        }
      }
    } else {
      if (outStep == FloatTiles.LEFT_PITCH) {
        for (int line = 0; line < lines; line++) {
          int from = inAt + line * inLine;
          int to = outAt + line * outLine;
          for (int i = 0; i < count; i++, from += inStep) {
            FloatVector v2 = FLOAT.cast(FLOATS.fromArray(in, from));
            v2.intoArray(out, i * FloatTiles.LEFT_PITCH + to);
            FloatVector v3 = FLOAT.cast(FLOATS.fromArray(in, from + LANES));
            v3.intoArray(out, i * FloatTiles.LEFT_PITCH + to + LANES);
          }
        }
      } else {
        for (int line = 0; line < lines; line++) {
          int from = inAt + line * inLine;
          int to = outAt + line * outLine;
          for (int i = 0; i < count; i++, from += inStep) {
            FloatVector v4 = FLOAT.cast(FLOATS.fromArray(in, from));
            v4.intoArray(out, i * outStep + to);
            FloatVector v5 = FLOAT.cast(FLOATS.fromArray(in, from + LANES));
            v5.intoArray(out, i * outStep + to + LANES);
          }
        }
      }
    }
  }

  @Override
  public void warmUp(SampleOperands s, int[] trips) {
    for (int n : trips) {
      run(s.floats, 0, 0, 0, -1, 0, n, n * n, s.floats, 0, 0, 2 * LANES);
      run(s.floats, 0, 0, 0, -1, 0, n, n * n, s.floats, 0, 0, FloatTiles.LEFT_PITCH);
      run(s.floats, 0, 0, 0, -1, 0, n, n * n, s.floats, 0, 0, 0);
    }
  }
}
