package dev.octet.internal.vector.f32;

import static dev.octet.internal.kernel.f32.ProductKernels.LEFT_STRIDE;
import static dev.octet.internal.kernel.f32.ProductKernels.SUM_STRIDE;
import static dev.octet.internal.vector.f32.FloatLanes.LANES;
import static dev.octet.internal.vector.f32.FloatLanes.SPECIES;
import static dev.octet.internal.vector.f32.VectorProducts.WIDTH;

import jdk.incubator.vector.FloatVector;

/**
 * Four rows by two vectors, for 16 registers. The JIT may hoist all four broadcasts, and this is
 * the largest tile that still never spills.
 */
final class Tile4x2 {
  private Tile4x2() {}

  static void multiply(
      float[] left,
      int from,
      int to,
      float[] panel,
      int panelAt,
      float alpha,
      float[] start,
      int startAt,
      float[] sums,
      int sumAt) {
    FloatVector t00 = FloatVector.zero(SPECIES);
    FloatVector t01 = t00;
    FloatVector t10 = t00;
    FloatVector t11 = t00;
    FloatVector t20 = t00;
    FloatVector t21 = t00;
    FloatVector t30 = t00;
    FloatVector t31 = t00;
    int origin = panelAt - from * WIDTH;
    for (int k = from; k < to; k++) {
      FloatVector b0 = FloatVector.fromArray(SPECIES, panel, origin + k * WIDTH);
      FloatVector b1 = FloatVector.fromArray(SPECIES, panel, origin + k * WIDTH + LANES);
      FloatVector a = FloatVector.broadcast(SPECIES, left[k]);
      t00 = a.fma(b0, t00);
      t01 = a.fma(b1, t01);
      a = FloatVector.broadcast(SPECIES, left[k + LEFT_STRIDE]);
      t10 = a.fma(b0, t10);
      t11 = a.fma(b1, t11);
      a = FloatVector.broadcast(SPECIES, left[k + 2 * LEFT_STRIDE]);
      t20 = a.fma(b0, t20);
      t21 = a.fma(b1, t21);
      a = FloatVector.broadcast(SPECIES, left[k + 3 * LEFT_STRIDE]);
      t30 = a.fma(b0, t30);
      t31 = a.fma(b1, t31);
    }
    FloatVector scale = FloatVector.broadcast(SPECIES, alpha);
    t00.fma(scale, FloatVector.fromArray(SPECIES, start, startAt)).intoArray(sums, sumAt);
    t01.fma(scale, FloatVector.fromArray(SPECIES, start, startAt + LANES))
        .intoArray(sums, sumAt + LANES);
    t10.fma(scale, FloatVector.fromArray(SPECIES, start, startAt + SUM_STRIDE))
        .intoArray(sums, sumAt + SUM_STRIDE);
    t11.fma(scale, FloatVector.fromArray(SPECIES, start, startAt + SUM_STRIDE + LANES))
        .intoArray(sums, sumAt + SUM_STRIDE + LANES);
    t20.fma(scale, FloatVector.fromArray(SPECIES, start, startAt + 2 * SUM_STRIDE))
        .intoArray(sums, sumAt + 2 * SUM_STRIDE);
    t21.fma(scale, FloatVector.fromArray(SPECIES, start, startAt + 2 * SUM_STRIDE + LANES))
        .intoArray(sums, sumAt + 2 * SUM_STRIDE + LANES);
    t30.fma(scale, FloatVector.fromArray(SPECIES, start, startAt + 3 * SUM_STRIDE))
        .intoArray(sums, sumAt + 3 * SUM_STRIDE);
    t31.fma(scale, FloatVector.fromArray(SPECIES, start, startAt + 3 * SUM_STRIDE + LANES))
        .intoArray(sums, sumAt + 3 * SUM_STRIDE + LANES);
  }
}
