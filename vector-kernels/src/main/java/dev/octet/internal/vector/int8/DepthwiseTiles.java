package dev.octet.internal.vector.int8;

import static dev.octet.internal.kernel.int8.TileKernels.GROUP;
import static dev.octet.internal.vector.int8.Species.FLOAT;
import static dev.octet.internal.vector.int8.Species.FLOATS;

import dev.octet.internal.kernel.Drill;
import jdk.incubator.vector.FloatVector;

/** Seven pixels by one vector of channels, for any list of taps. */
final class DepthwiseTiles {
  private DepthwiseTiles() {}

  static void sum(
      float[] in, int start, int[] taps, float[] weights, int lane, float[] sums, int offset) {
    if (Drill.isEmpty(taps.length)) {
      return;
    }
    FloatVector s0 = FLOAT.cast(FloatVector.zero(FLOATS));
    FloatVector s1 = s0;
    FloatVector s2 = s0;
    FloatVector s3 = s0;
    FloatVector s4 = s0;
    FloatVector s5 = s0;
    FloatVector s6 = s0;
    for (int tap = 0; tap < taps.length; tap++) {
      FloatVector w = FLOAT.cast(FLOATS.fromArray(weights, tap * GROUP + lane));
      int at = start + taps[tap];
      s0 = w.fma(FLOAT.cast(FLOATS.fromArray(in, at)), s0);
      s1 = w.fma(FLOAT.cast(FLOATS.fromArray(in, at + GROUP)), s1);
      s2 = w.fma(FLOAT.cast(FLOATS.fromArray(in, at + 2 * GROUP)), s2);
      s3 = w.fma(FLOAT.cast(FLOATS.fromArray(in, at + 3 * GROUP)), s3);
      s4 = w.fma(FLOAT.cast(FLOATS.fromArray(in, at + 4 * GROUP)), s4);
      s5 = w.fma(FLOAT.cast(FLOATS.fromArray(in, at + 5 * GROUP)), s5);
      s6 = w.fma(FLOAT.cast(FLOATS.fromArray(in, at + 6 * GROUP)), s6);
    }
    FLOAT.cast(s0).intoArray(sums, offset);
    FLOAT.cast(s1).intoArray(sums, offset + GROUP);
    FLOAT.cast(s2).intoArray(sums, offset + 2 * GROUP);
    FLOAT.cast(s3).intoArray(sums, offset + 3 * GROUP);
    FLOAT.cast(s4).intoArray(sums, offset + 4 * GROUP);
    FLOAT.cast(s5).intoArray(sums, offset + 5 * GROUP);
    FLOAT.cast(s6).intoArray(sums, offset + 6 * GROUP);
  }
}
