// Generated from KernelTable.java; docs/kernels.md says how. Do not edit.
package dev.octet.internal.vector.generated;

import static dev.octet.internal.vector.Species.FLOAT;
import static dev.octet.internal.vector.Species.FLOATS;
import static dev.octet.internal.vector.Species.LANES;
import dev.octet.internal.kernel.micro.DepthwiseKernel;
import dev.octet.internal.kernel.micro.SampleOperands;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import jdk.incubator.vector.FloatVector;

/** The depthwise kernel that takes taps as RUNS_OF_3. */
final class DepthwiseRunsOf3 extends DepthwiseKernel {
  @Override
  public void run(float[] buffer, int[] tiles, int tileCount, int[] offsets, int offsetCount, int weightsAt, int shift) {
    if (KernelWarmUp.isEmpty(tileCount)) {
      return;
    }
    FloatVector c0 = FLOAT.cast(FloatVector.zero(FLOATS));
    for (int tile = 0; tile < tileCount; tile++) {
      int start = tiles[2 * tile] + shift;
      FloatVector s0 = c0;
      FloatVector s1 = c0;
      FloatVector s2 = c0;
      FloatVector s3 = c0;
      FloatVector s4 = c0;
      FloatVector s5 = c0;
      FloatVector s6 = c0;
      for (int tap = 0; tap < offsetCount; tap++) {
        int at = start + offsets[tap];
        FloatVector v0 = FLOAT.cast(FLOATS.fromArray(buffer, tap * (3 * LANES) + weightsAt));
        FloatVector v1 = FLOAT.cast(FLOATS.fromArray(buffer, tap * (3 * LANES) + weightsAt + LANES));
        FloatVector v2 = FLOAT.cast(FLOATS.fromArray(buffer, tap * (3 * LANES) + weightsAt + 2 * LANES));
        FloatVector v3 = FLOAT.cast(FLOATS.fromArray(buffer, at));
        s0 = v3.fma(v0, FLOAT.cast(s0));
        FloatVector v4 = FLOAT.cast(FLOATS.fromArray(buffer, at + 8 * (2 * LANES)));
        s6 = v4.fma(v2, FLOAT.cast(s6));
        FloatVector v5 = FLOAT.cast(FLOATS.fromArray(buffer, at + 7 * (2 * LANES)));
        s6 = v5.fma(v1, FLOAT.cast(s6));
        s5 = v5.fma(v2, FLOAT.cast(s5));
        FloatVector v6 = FLOAT.cast(FLOATS.fromArray(buffer, at + 6 * (2 * LANES)));
        s6 = v6.fma(v0, FLOAT.cast(s6));
        s5 = v6.fma(v1, FLOAT.cast(s5));
        s4 = v6.fma(v2, FLOAT.cast(s4));
        FloatVector v7 = FLOAT.cast(FLOATS.fromArray(buffer, at + 5 * (2 * LANES)));
        s5 = v7.fma(v0, FLOAT.cast(s5));
        s4 = v7.fma(v1, FLOAT.cast(s4));
        s3 = v7.fma(v2, FLOAT.cast(s3));
        FloatVector v8 = FLOAT.cast(FLOATS.fromArray(buffer, at + 4 * (2 * LANES)));
        s4 = v8.fma(v0, FLOAT.cast(s4));
        s3 = v8.fma(v1, FLOAT.cast(s3));
        s2 = v8.fma(v2, FLOAT.cast(s2));
        FloatVector v9 = FLOAT.cast(FLOATS.fromArray(buffer, at + 3 * (2 * LANES)));
        s3 = v9.fma(v0, FLOAT.cast(s3));
        s2 = v9.fma(v1, FLOAT.cast(s2));
        s1 = v9.fma(v2, FLOAT.cast(s1));
        FloatVector v10 = FLOAT.cast(FLOATS.fromArray(buffer, at + 2 * (2 * LANES)));
        s2 = v10.fma(v0, FLOAT.cast(s2));
        s1 = v10.fma(v1, FLOAT.cast(s1));
        s0 = v10.fma(v2, FLOAT.cast(s0));
        FloatVector v11 = FLOAT.cast(FLOATS.fromArray(buffer, at + (2 * LANES)));
        s1 = v11.fma(v0, FLOAT.cast(s1));
        s0 = v11.fma(v1, FLOAT.cast(s0));
      }
      int to = tiles[2 * tile + 1] + shift;
      FLOAT.cast(s0).intoArray(buffer, to);
      FLOAT.cast(s6).intoArray(buffer, to + 6 * (2 * LANES));
      FLOAT.cast(s5).intoArray(buffer, to + 5 * (2 * LANES));
      FLOAT.cast(s4).intoArray(buffer, to + 4 * (2 * LANES));
      FLOAT.cast(s3).intoArray(buffer, to + 3 * (2 * LANES));
      FLOAT.cast(s2).intoArray(buffer, to + 2 * (2 * LANES));
      FLOAT.cast(s1).intoArray(buffer, to + (2 * LANES));
    }
  }

  @Override
  public void warmUp(SampleOperands s, int[] trips) {
    for (int n : trips) {
      run(s.floats, s.zeros, n, s.zeros, n, 0, 0);
    }
  }
}
