package dev.octet.internal.vector.f32;

import static dev.octet.internal.kernel.f32.ProductKernels.LEFT_STRIDE;
import static dev.octet.internal.kernel.f32.ProductKernels.SUM_STRIDE;
import static dev.octet.internal.vector.f32.FloatLanes.LANES;
import static dev.octet.internal.vector.f32.FloatLanes.SPECIES;
import static dev.octet.internal.vector.f32.VectorProducts.WIDTH;

import jdk.incubator.vector.FloatVector;

/** Eight rows by two vectors, for the 32 registers of AVX-512 and NEON. */
final class Tile8x2 {
  private Tile8x2() {}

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
    FloatVector t40 = t00;
    FloatVector t41 = t00;
    FloatVector t50 = t00;
    FloatVector t51 = t00;
    FloatVector t60 = t00;
    FloatVector t61 = t00;
    FloatVector t70 = t00;
    FloatVector t71 = t00;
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
      a = FloatVector.broadcast(SPECIES, left[k + 4 * LEFT_STRIDE]);
      t40 = a.fma(b0, t40);
      t41 = a.fma(b1, t41);
      a = FloatVector.broadcast(SPECIES, left[k + 5 * LEFT_STRIDE]);
      t50 = a.fma(b0, t50);
      t51 = a.fma(b1, t51);
      a = FloatVector.broadcast(SPECIES, left[k + 6 * LEFT_STRIDE]);
      t60 = a.fma(b0, t60);
      t61 = a.fma(b1, t61);
      a = FloatVector.broadcast(SPECIES, left[k + 7 * LEFT_STRIDE]);
      t70 = a.fma(b0, t70);
      t71 = a.fma(b1, t71);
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
    t40.fma(scale, FloatVector.fromArray(SPECIES, start, startAt + 4 * SUM_STRIDE))
        .intoArray(sums, sumAt + 4 * SUM_STRIDE);
    t41.fma(scale, FloatVector.fromArray(SPECIES, start, startAt + 4 * SUM_STRIDE + LANES))
        .intoArray(sums, sumAt + 4 * SUM_STRIDE + LANES);
    t50.fma(scale, FloatVector.fromArray(SPECIES, start, startAt + 5 * SUM_STRIDE))
        .intoArray(sums, sumAt + 5 * SUM_STRIDE);
    t51.fma(scale, FloatVector.fromArray(SPECIES, start, startAt + 5 * SUM_STRIDE + LANES))
        .intoArray(sums, sumAt + 5 * SUM_STRIDE + LANES);
    t60.fma(scale, FloatVector.fromArray(SPECIES, start, startAt + 6 * SUM_STRIDE))
        .intoArray(sums, sumAt + 6 * SUM_STRIDE);
    t61.fma(scale, FloatVector.fromArray(SPECIES, start, startAt + 6 * SUM_STRIDE + LANES))
        .intoArray(sums, sumAt + 6 * SUM_STRIDE + LANES);
    t70.fma(scale, FloatVector.fromArray(SPECIES, start, startAt + 7 * SUM_STRIDE))
        .intoArray(sums, sumAt + 7 * SUM_STRIDE);
    t71.fma(scale, FloatVector.fromArray(SPECIES, start, startAt + 7 * SUM_STRIDE + LANES))
        .intoArray(sums, sumAt + 7 * SUM_STRIDE + LANES);
  }
}
