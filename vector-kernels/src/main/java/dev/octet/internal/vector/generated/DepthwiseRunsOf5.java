// Generated from KernelTable.java; docs/kernels.md says how. Do not edit.
package dev.octet.internal.vector.generated;

import static dev.octet.internal.vector.Species.FLOAT;
import static dev.octet.internal.vector.Species.FLOATS;
import static dev.octet.internal.vector.Species.LANES;
import dev.octet.internal.kernel.micro.DepthwiseKernel;
import dev.octet.internal.kernel.micro.SampleOperands;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import jdk.incubator.vector.FloatVector;

/** The depthwise kernel that takes taps as RUNS_OF_5. */
final class DepthwiseRunsOf5 extends DepthwiseKernel {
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
        FloatVector v0 = FLOAT.cast(FLOATS.fromArray(buffer, tap * (5 * LANES) + weightsAt));
        FloatVector v1 = FLOAT.cast(FLOATS.fromArray(buffer, tap * (5 * LANES) + weightsAt + LANES));
        FloatVector v2 = FLOAT.cast(FLOATS.fromArray(buffer, tap * (5 * LANES) + weightsAt + 2 * LANES));
        FloatVector v3 = FLOAT.cast(FLOATS.fromArray(buffer, tap * (5 * LANES) + weightsAt + 3 * LANES));
        FloatVector v4 = FLOAT.cast(FLOATS.fromArray(buffer, tap * (5 * LANES) + weightsAt + 4 * LANES));
        FloatVector v5 = FLOAT.cast(FLOATS.fromArray(buffer, at));
        s0 = v5.fma(v0, FLOAT.cast(s0));
        FloatVector v6 = FLOAT.cast(FLOATS.fromArray(buffer, at + 10 * (2 * LANES)));
        s6 = v6.fma(v4, FLOAT.cast(s6));
        FloatVector v7 = FLOAT.cast(FLOATS.fromArray(buffer, at + 9 * (2 * LANES)));
        s6 = v7.fma(v3, FLOAT.cast(s6));
        s5 = v7.fma(v4, FLOAT.cast(s5));
        FloatVector v8 = FLOAT.cast(FLOATS.fromArray(buffer, at + 8 * (2 * LANES)));
        s6 = v8.fma(v2, FLOAT.cast(s6));
        s5 = v8.fma(v3, FLOAT.cast(s5));
        s4 = v8.fma(v4, FLOAT.cast(s4));
        FloatVector v9 = FLOAT.cast(FLOATS.fromArray(buffer, at + 7 * (2 * LANES)));
        s6 = v9.fma(v1, FLOAT.cast(s6));
        s5 = v9.fma(v2, FLOAT.cast(s5));
        s4 = v9.fma(v3, FLOAT.cast(s4));
        s3 = v9.fma(v4, FLOAT.cast(s3));
        FloatVector v10 = FLOAT.cast(FLOATS.fromArray(buffer, at + 6 * (2 * LANES)));
        s6 = v10.fma(v0, FLOAT.cast(s6));
        s5 = v10.fma(v1, FLOAT.cast(s5));
        s4 = v10.fma(v2, FLOAT.cast(s4));
        s3 = v10.fma(v3, FLOAT.cast(s3));
        s2 = v10.fma(v4, FLOAT.cast(s2));
        FloatVector v11 = FLOAT.cast(FLOATS.fromArray(buffer, at + 5 * (2 * LANES)));
        s5 = v11.fma(v0, FLOAT.cast(s5));
        s4 = v11.fma(v1, FLOAT.cast(s4));
        s3 = v11.fma(v2, FLOAT.cast(s3));
        s2 = v11.fma(v3, FLOAT.cast(s2));
        s1 = v11.fma(v4, FLOAT.cast(s1));
        FloatVector v12 = FLOAT.cast(FLOATS.fromArray(buffer, at + 4 * (2 * LANES)));
        s4 = v12.fma(v0, FLOAT.cast(s4));
        s3 = v12.fma(v1, FLOAT.cast(s3));
        s2 = v12.fma(v2, FLOAT.cast(s2));
        s1 = v12.fma(v3, FLOAT.cast(s1));
        s0 = v12.fma(v4, FLOAT.cast(s0));
        FloatVector v13 = FLOAT.cast(FLOATS.fromArray(buffer, at + 3 * (2 * LANES)));
        s3 = v13.fma(v0, FLOAT.cast(s3));
        s2 = v13.fma(v1, FLOAT.cast(s2));
        s1 = v13.fma(v2, FLOAT.cast(s1));
        s0 = v13.fma(v3, FLOAT.cast(s0));
        FloatVector v14 = FLOAT.cast(FLOATS.fromArray(buffer, at + 2 * (2 * LANES)));
        s2 = v14.fma(v0, FLOAT.cast(s2));
        s1 = v14.fma(v1, FLOAT.cast(s1));
        s0 = v14.fma(v2, FLOAT.cast(s0));
        FloatVector v15 = FLOAT.cast(FLOATS.fromArray(buffer, at + (2 * LANES)));
        s1 = v15.fma(v0, FLOAT.cast(s1));
        s0 = v15.fma(v1, FLOAT.cast(s0));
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
