package dev.octet.internal.vector.f32;

import static dev.octet.internal.vector.Species.FLOAT;
import static dev.octet.internal.vector.Species.FLOATS;
import static dev.octet.internal.vector.Species.LANES;

import jdk.incubator.vector.FloatVector;

/** Fused multiply-adds that touch no memory: the ceiling against which kernels are measured. */
public final class FmaPeak {
  /** Enough independent chains to fill two pipes with a latency of six cycles. */
  private static final int CHAINS = 12;

  private FmaPeak() {}

  /** Returns the multiply-adds in one step of {@link #spin}. */
  public static int multiplyAddsPerStep() {
    return CHAINS * LANES;
  }

  /** Returns an array to pass to {@link #spin}. */
  public static float[] state() {
    return new float[multiplyAddsPerStep()];
  }

  /** Advances every chain by the given number of steps. */
  public static void spin(float[] state, int steps) {
    FloatVector factor = FLOAT.cast(FloatVector.broadcast(FLOATS, 0.5f));
    FloatVector c0 = FLOAT.cast(FloatVector.fromArray(FLOATS, state, 0));
    FloatVector c1 = FLOAT.cast(FloatVector.fromArray(FLOATS, state, LANES));
    FloatVector c2 = FLOAT.cast(FloatVector.fromArray(FLOATS, state, 2 * LANES));
    FloatVector c3 = FLOAT.cast(FloatVector.fromArray(FLOATS, state, 3 * LANES));
    FloatVector c4 = FLOAT.cast(FloatVector.fromArray(FLOATS, state, 4 * LANES));
    FloatVector c5 = FLOAT.cast(FloatVector.fromArray(FLOATS, state, 5 * LANES));
    FloatVector c6 = FLOAT.cast(FloatVector.fromArray(FLOATS, state, 6 * LANES));
    FloatVector c7 = FLOAT.cast(FloatVector.fromArray(FLOATS, state, 7 * LANES));
    FloatVector c8 = FLOAT.cast(FloatVector.fromArray(FLOATS, state, 8 * LANES));
    FloatVector c9 = FLOAT.cast(FloatVector.fromArray(FLOATS, state, 9 * LANES));
    FloatVector c10 = FLOAT.cast(FloatVector.fromArray(FLOATS, state, 10 * LANES));
    FloatVector c11 = FLOAT.cast(FloatVector.fromArray(FLOATS, state, 11 * LANES));
    for (int step = 0; step < steps; step++) {
      c0 = factor.fma(factor, c0);
      c1 = factor.fma(factor, c1);
      c2 = factor.fma(factor, c2);
      c3 = factor.fma(factor, c3);
      c4 = factor.fma(factor, c4);
      c5 = factor.fma(factor, c5);
      c6 = factor.fma(factor, c6);
      c7 = factor.fma(factor, c7);
      c8 = factor.fma(factor, c8);
      c9 = factor.fma(factor, c9);
      c10 = factor.fma(factor, c10);
      c11 = factor.fma(factor, c11);
    }
    FLOAT.cast(c0).intoArray(state, 0);
    FLOAT.cast(c1).intoArray(state, LANES);
    FLOAT.cast(c2).intoArray(state, 2 * LANES);
    FLOAT.cast(c3).intoArray(state, 3 * LANES);
    FLOAT.cast(c4).intoArray(state, 4 * LANES);
    FLOAT.cast(c5).intoArray(state, 5 * LANES);
    FLOAT.cast(c6).intoArray(state, 6 * LANES);
    FLOAT.cast(c7).intoArray(state, 7 * LANES);
    FLOAT.cast(c8).intoArray(state, 8 * LANES);
    FLOAT.cast(c9).intoArray(state, 9 * LANES);
    FLOAT.cast(c10).intoArray(state, 10 * LANES);
    FLOAT.cast(c11).intoArray(state, 11 * LANES);
  }
}
