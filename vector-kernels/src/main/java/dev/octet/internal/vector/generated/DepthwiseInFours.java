// Generated from KernelTable.java; docs/kernels.md says how. Do not edit.
package dev.octet.internal.vector.generated;

import static dev.octet.internal.vector.Species.FLOAT;
import static dev.octet.internal.vector.Species.FLOATS;
import static dev.octet.internal.vector.Species.LANES;
import dev.octet.internal.kernel.micro.DepthwiseKernel;
import dev.octet.internal.kernel.micro.SampleOperands;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import jdk.incubator.vector.FloatVector;

/** The depthwise kernel that takes taps as IN_FOURS. */
final class DepthwiseInFours extends DepthwiseKernel {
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
      int tap = 0;
      for (; tap < offsetCount - 3; tap += 4) {
        int at0 = start + offsets[tap];
        int at1 = start + offsets[tap + 1];
        int at2 = start + offsets[tap + 2];
        int at3 = start + offsets[tap + 3];
        FloatVector v0 = FLOAT.cast(FLOATS.fromArray(buffer, tap * LANES + weightsAt));
        FloatVector v1 = FLOAT.cast(FLOATS.fromArray(buffer, tap * LANES + weightsAt + LANES));
        FloatVector v2 = FLOAT.cast(FLOATS.fromArray(buffer, tap * LANES + weightsAt + 2 * LANES));
        FloatVector v3 = FLOAT.cast(FLOATS.fromArray(buffer, tap * LANES + weightsAt + 3 * LANES));
        FloatVector v4 = FLOAT.cast(FLOATS.fromArray(buffer, at0));
        FloatVector v5 = v4.mul(v0);
        FloatVector v6 = FLOAT.cast(FLOATS.fromArray(buffer, at1));
        FloatVector v7 = v6.mul(v1);
        FloatVector v8 = FLOAT.cast(v5).add(v7);
        FloatVector v9 = FLOAT.cast(FLOATS.fromArray(buffer, at2));
        FloatVector v10 = v9.mul(v2);
        FloatVector v11 = FLOAT.cast(v8).add(v10);
        FloatVector v12 = FLOAT.cast(FLOATS.fromArray(buffer, at3));
        FloatVector v13 = v12.mul(v3);
        FloatVector v14 = FLOAT.cast(v11).add(v13);
        s0 = FLOAT.cast(v14).add(s0);
        FloatVector v15 = FLOAT.cast(FLOATS.fromArray(buffer, at0 + 3 * (2 * LANES)));
        FloatVector v16 = v15.mul(v0);
        FloatVector v17 = FLOAT.cast(FLOATS.fromArray(buffer, at1 + 3 * (2 * LANES)));
        FloatVector v18 = v17.mul(v1);
        FloatVector v19 = FLOAT.cast(v16).add(v18);
        FloatVector v20 = FLOAT.cast(FLOATS.fromArray(buffer, at2 + 3 * (2 * LANES)));
        FloatVector v21 = v20.mul(v2);
        FloatVector v22 = FLOAT.cast(v19).add(v21);
        FloatVector v23 = FLOAT.cast(FLOATS.fromArray(buffer, at3 + 3 * (2 * LANES)));
        FloatVector v24 = v23.mul(v3);
        FloatVector v25 = FLOAT.cast(v22).add(v24);
        s3 = FLOAT.cast(v25).add(s3);
        FloatVector v26 = FLOAT.cast(FLOATS.fromArray(buffer, at0 + 2 * (2 * LANES)));
        FloatVector v27 = v26.mul(v0);
        FloatVector v28 = FLOAT.cast(FLOATS.fromArray(buffer, at1 + 2 * (2 * LANES)));
        FloatVector v29 = v28.mul(v1);
        FloatVector v30 = FLOAT.cast(v27).add(v29);
        FloatVector v31 = FLOAT.cast(FLOATS.fromArray(buffer, at2 + 2 * (2 * LANES)));
        FloatVector v32 = v31.mul(v2);
        FloatVector v33 = FLOAT.cast(v30).add(v32);
        FloatVector v34 = FLOAT.cast(FLOATS.fromArray(buffer, at3 + 2 * (2 * LANES)));
        FloatVector v35 = v34.mul(v3);
        FloatVector v36 = FLOAT.cast(v33).add(v35);
        s2 = FLOAT.cast(v36).add(s2);
        FloatVector v37 = FLOAT.cast(FLOATS.fromArray(buffer, at0 + (2 * LANES)));
        FloatVector v38 = v37.mul(v0);
        FloatVector v39 = FLOAT.cast(FLOATS.fromArray(buffer, at1 + (2 * LANES)));
        FloatVector v40 = v39.mul(v1);
        FloatVector v41 = FLOAT.cast(v38).add(v40);
        FloatVector v42 = FLOAT.cast(FLOATS.fromArray(buffer, at2 + (2 * LANES)));
        FloatVector v43 = v42.mul(v2);
        FloatVector v44 = FLOAT.cast(v41).add(v43);
        FloatVector v45 = FLOAT.cast(FLOATS.fromArray(buffer, at3 + (2 * LANES)));
        FloatVector v46 = v45.mul(v3);
        FloatVector v47 = FLOAT.cast(v44).add(v46);
        s1 = FLOAT.cast(v47).add(s1);
      }
      if (tap < offsetCount) {
        int at0 = start + offsets[tap];
        FloatVector v48 = FLOAT.cast(FLOATS.fromArray(buffer, tap * LANES + weightsAt));
        FloatVector v49 = FLOAT.cast(FLOATS.fromArray(buffer, at0));
        FloatVector v50 = v49.mul(v48);
        s0 = FLOAT.cast(v50).add(s0);
        FloatVector v51 = FLOAT.cast(FLOATS.fromArray(buffer, at0 + 3 * (2 * LANES)));
        FloatVector v52 = v51.mul(v48);
        s3 = FLOAT.cast(v52).add(s3);
        FloatVector v53 = FLOAT.cast(FLOATS.fromArray(buffer, at0 + 2 * (2 * LANES)));
        FloatVector v54 = v53.mul(v48);
        s2 = FLOAT.cast(v54).add(s2);
        FloatVector v55 = FLOAT.cast(FLOATS.fromArray(buffer, at0 + (2 * LANES)));
        FloatVector v56 = v55.mul(v48);
        s1 = FLOAT.cast(v56).add(s1);
      }
      int to = tiles[2 * tile + 1] + shift;
      FLOAT.cast(s0).intoArray(buffer, to);
      FLOAT.cast(s3).intoArray(buffer, to + 3 * (2 * LANES));
      FLOAT.cast(s2).intoArray(buffer, to + 2 * (2 * LANES));
      FLOAT.cast(s1).intoArray(buffer, to + (2 * LANES));
    }
  }

  @Override
  public void warmUp(SampleOperands s, int[] trips) {
    for (int n : trips) {
      run(s.floats, s.zeros, n, s.zeros, 3 * n + 2, 0, 0);
    }
  }
}
