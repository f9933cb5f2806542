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
      FloatVector s4 = c0;
      FloatVector s5 = c0;
      FloatVector s6 = c0;
      for (int tap = 0; tap < offsetCount - 1; tap += 4) {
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
        FloatVector v8 = FLOAT.cast(v5).add(FLOAT.cast(v7));
        FloatVector v9 = FLOAT.cast(FLOATS.fromArray(buffer, at2));
        FloatVector v10 = v9.mul(v2);
        FloatVector v11 = FLOAT.cast(v8).add(FLOAT.cast(v10));
        FloatVector v12 = FLOAT.cast(FLOATS.fromArray(buffer, at3));
        FloatVector v13 = v12.mul(v3);
        FloatVector v14 = FLOAT.cast(v11).add(FLOAT.cast(v13));
        s0 = FLOAT.cast(v14).add(FLOAT.cast(s0));
        FloatVector v15 = FLOAT.cast(FLOATS.fromArray(buffer, at0 + 6 * (2 * LANES)));
        FloatVector v16 = v15.mul(v0);
        FloatVector v17 = FLOAT.cast(FLOATS.fromArray(buffer, at1 + 6 * (2 * LANES)));
        FloatVector v18 = v17.mul(v1);
        FloatVector v19 = FLOAT.cast(v16).add(FLOAT.cast(v18));
        FloatVector v20 = FLOAT.cast(FLOATS.fromArray(buffer, at2 + 6 * (2 * LANES)));
        FloatVector v21 = v20.mul(v2);
        FloatVector v22 = FLOAT.cast(v19).add(FLOAT.cast(v21));
        FloatVector v23 = FLOAT.cast(FLOATS.fromArray(buffer, at3 + 6 * (2 * LANES)));
        FloatVector v24 = v23.mul(v3);
        FloatVector v25 = FLOAT.cast(v22).add(FLOAT.cast(v24));
        s6 = FLOAT.cast(v25).add(FLOAT.cast(s6));
        FloatVector v26 = FLOAT.cast(FLOATS.fromArray(buffer, at0 + 5 * (2 * LANES)));
        FloatVector v27 = v26.mul(v0);
        FloatVector v28 = FLOAT.cast(FLOATS.fromArray(buffer, at1 + 5 * (2 * LANES)));
        FloatVector v29 = v28.mul(v1);
        FloatVector v30 = FLOAT.cast(v27).add(FLOAT.cast(v29));
        FloatVector v31 = FLOAT.cast(FLOATS.fromArray(buffer, at2 + 5 * (2 * LANES)));
        FloatVector v32 = v31.mul(v2);
        FloatVector v33 = FLOAT.cast(v30).add(FLOAT.cast(v32));
        FloatVector v34 = FLOAT.cast(FLOATS.fromArray(buffer, at3 + 5 * (2 * LANES)));
        FloatVector v35 = v34.mul(v3);
        FloatVector v36 = FLOAT.cast(v33).add(FLOAT.cast(v35));
        s5 = FLOAT.cast(v36).add(FLOAT.cast(s5));
        FloatVector v37 = FLOAT.cast(FLOATS.fromArray(buffer, at0 + 4 * (2 * LANES)));
        FloatVector v38 = v37.mul(v0);
        FloatVector v39 = FLOAT.cast(FLOATS.fromArray(buffer, at1 + 4 * (2 * LANES)));
        FloatVector v40 = v39.mul(v1);
        FloatVector v41 = FLOAT.cast(v38).add(FLOAT.cast(v40));
        FloatVector v42 = FLOAT.cast(FLOATS.fromArray(buffer, at2 + 4 * (2 * LANES)));
        FloatVector v43 = v42.mul(v2);
        FloatVector v44 = FLOAT.cast(v41).add(FLOAT.cast(v43));
        FloatVector v45 = FLOAT.cast(FLOATS.fromArray(buffer, at3 + 4 * (2 * LANES)));
        FloatVector v46 = v45.mul(v3);
        FloatVector v47 = FLOAT.cast(v44).add(FLOAT.cast(v46));
        s4 = FLOAT.cast(v47).add(FLOAT.cast(s4));
        FloatVector v48 = FLOAT.cast(FLOATS.fromArray(buffer, at0 + 3 * (2 * LANES)));
        FloatVector v49 = v48.mul(v0);
        FloatVector v50 = FLOAT.cast(FLOATS.fromArray(buffer, at1 + 3 * (2 * LANES)));
        FloatVector v51 = v50.mul(v1);
        FloatVector v52 = FLOAT.cast(v49).add(FLOAT.cast(v51));
        FloatVector v53 = FLOAT.cast(FLOATS.fromArray(buffer, at2 + 3 * (2 * LANES)));
        FloatVector v54 = v53.mul(v2);
        FloatVector v55 = FLOAT.cast(v52).add(FLOAT.cast(v54));
        FloatVector v56 = FLOAT.cast(FLOATS.fromArray(buffer, at3 + 3 * (2 * LANES)));
        FloatVector v57 = v56.mul(v3);
        FloatVector v58 = FLOAT.cast(v55).add(FLOAT.cast(v57));
        s3 = FLOAT.cast(v58).add(FLOAT.cast(s3));
        FloatVector v59 = FLOAT.cast(FLOATS.fromArray(buffer, at0 + 2 * (2 * LANES)));
        FloatVector v60 = v59.mul(v0);
        FloatVector v61 = FLOAT.cast(FLOATS.fromArray(buffer, at1 + 2 * (2 * LANES)));
        FloatVector v62 = v61.mul(v1);
        FloatVector v63 = FLOAT.cast(v60).add(FLOAT.cast(v62));
        FloatVector v64 = FLOAT.cast(FLOATS.fromArray(buffer, at2 + 2 * (2 * LANES)));
        FloatVector v65 = v64.mul(v2);
        FloatVector v66 = FLOAT.cast(v63).add(FLOAT.cast(v65));
        FloatVector v67 = FLOAT.cast(FLOATS.fromArray(buffer, at3 + 2 * (2 * LANES)));
        FloatVector v68 = v67.mul(v3);
        FloatVector v69 = FLOAT.cast(v66).add(FLOAT.cast(v68));
        s2 = FLOAT.cast(v69).add(FLOAT.cast(s2));
        FloatVector v70 = FLOAT.cast(FLOATS.fromArray(buffer, at0 + (2 * LANES)));
        FloatVector v71 = v70.mul(v0);
        FloatVector v72 = FLOAT.cast(FLOATS.fromArray(buffer, at1 + (2 * LANES)));
        FloatVector v73 = v72.mul(v1);
        FloatVector v74 = FLOAT.cast(v71).add(FLOAT.cast(v73));
        FloatVector v75 = FLOAT.cast(FLOATS.fromArray(buffer, at2 + (2 * LANES)));
        FloatVector v76 = v75.mul(v2);
        FloatVector v77 = FLOAT.cast(v74).add(FLOAT.cast(v76));
        FloatVector v78 = FLOAT.cast(FLOATS.fromArray(buffer, at3 + (2 * LANES)));
        FloatVector v79 = v78.mul(v3);
        FloatVector v80 = FLOAT.cast(v77).add(FLOAT.cast(v79));
        s1 = FLOAT.cast(v80).add(FLOAT.cast(s1));
      }
      int to = tiles[2 * tile + 1] + shift;
      FLOAT.cast(s0).intoArray(buffer, to);
      FLOAT.cast(s6).intoArray(buffer, to + 6 * (2 * LANES));
      FLOAT.cast(s5).intoArray(buffer, to + 5 * (2 * LANES));
      FLOAT.cast(s4).intoArray(buffer, to + 4 * (2 * LANES));
      FLOAT.cast(s3).intoArray(buffer, to + 3 * (2 * LANES));
      FLOAT.cast(s2).intoArray(buffer, to + 2 * (2 * LANES));
      FLOAT.cast(s1).intoArray(buffer, to + (2 * LANES));
      int last = start + offsets[offsetCount - 1];
      FloatVector v81 = FLOAT.cast(FLOATS.fromArray(buffer, (offsetCount - 1) * LANES + weightsAt));
      for (int i = 0; i < 7 * (2 * LANES); i += (2 * LANES)) {
        FloatVector v82 = FLOAT.cast(FLOATS.fromArray(buffer, i + last));
        FloatVector v83 = v82.mul(v81);
        FloatVector v84 = FLOAT.cast(FLOATS.fromArray(buffer, i + to));
        FloatVector v85 = FLOAT.cast(v83).add(v84);
        FLOAT.cast(v85).intoArray(buffer, i + to);
      }
    }
  }

  @Override
  public void warmUp(SampleOperands s, int[] trips) {
    for (int n : trips) {
      run(s.floats, s.zeros, n, s.zeros, 4 * n - 3, 0, 0);
    }
  }
}
