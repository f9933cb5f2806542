package dev.octet.internal.vector.f32;

import static dev.octet.internal.kernel.f32.RowKernels.DOT_LANES;

import dev.octet.internal.kernel.warmup.KernelWarmUp;
import dev.octet.internal.vector.Species;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** Dot products in ONNX Runtime's eight lanes, which wider vectors cannot serve. */
final class DotLoops {
  private static final VectorSpecies<Float> SPECIES =
      Species.LANES < DOT_LANES ? Species.FLOATS : FloatVector.SPECIES_256;
  private static final Class<? extends FloatVector> FLOAT =
      SPECIES.vectorType().asSubclass(FloatVector.class);

  static final int LANES = SPECIES.length();

  /** The values of a row that {@link #chain} takes. */
  static final int RUN = 4 * DOT_LANES;

  private DotLoops() {}

  /** Adds four products to one vector of each row's lanes. */
  static void chain(
      float[] query,
      int queryAt,
      float[] x,
      int xAt,
      int rowStep,
      int rows,
      float[] lanes,
      int lane) {
    if (KernelWarmUp.isEmpty(rows)) {
      return;
    }
    FloatVector q0 = FLOAT.cast(SPECIES.fromArray(query, queryAt));
    FloatVector q1 = FLOAT.cast(SPECIES.fromArray(query, queryAt + DOT_LANES));
    FloatVector q2 = FLOAT.cast(SPECIES.fromArray(query, queryAt + 2 * DOT_LANES));
    FloatVector q3 = FLOAT.cast(SPECIES.fromArray(query, queryAt + 3 * DOT_LANES));
    for (int row = 0, at = xAt; row < rows; row++, at += rowStep) {
      FloatVector sum = FLOAT.cast(SPECIES.fromArray(lanes, row * DOT_LANES + lane));
      sum = FLOAT.cast(q0.fma(FLOAT.cast(SPECIES.fromArray(x, at)), sum));
      sum = FLOAT.cast(q1.fma(FLOAT.cast(SPECIES.fromArray(x, at + DOT_LANES)), sum));
      sum = FLOAT.cast(q2.fma(FLOAT.cast(SPECIES.fromArray(x, at + 2 * DOT_LANES)), sum));
      FLOAT
          .cast(q3.fma(FLOAT.cast(SPECIES.fromArray(x, at + 3 * DOT_LANES)), sum))
          .intoArray(lanes, row * DOT_LANES + lane);
    }
  }

  /** Takes one vector of the lanes of four rows, unless there are no steps. */
  static void fourRows(
      float[] a, int aAt, int rowStep, float[] b, int lane, int steps, float[] sums) {
    if (KernelWarmUp.isEmpty(steps)) {
      return;
    }
    FloatVector s0 = FLOAT.cast(FloatVector.zero(SPECIES));
    FloatVector s1 = s0;
    FloatVector s2 = s0;
    FloatVector s3 = s0;
    for (int step = 0; step < steps; step++) {
      int i = step * DOT_LANES + lane;
      FloatVector x = FLOAT.cast(SPECIES.fromArray(b, i));
      s0 = FLOAT.cast(FLOAT.cast(SPECIES.fromArray(a, aAt + i)).mul(x)).add(s0);
      s1 = FLOAT.cast(FLOAT.cast(SPECIES.fromArray(a, aAt + rowStep + i)).mul(x)).add(s1);
      s2 = FLOAT.cast(FLOAT.cast(SPECIES.fromArray(a, aAt + 2 * rowStep + i)).mul(x)).add(s2);
      s3 = FLOAT.cast(FLOAT.cast(SPECIES.fromArray(a, aAt + 3 * rowStep + i)).mul(x)).add(s3);
    }
    FLOAT.cast(s0).intoArray(sums, lane);
    FLOAT.cast(s1).intoArray(sums, lane + DOT_LANES);
    FLOAT.cast(s2).intoArray(sums, lane + 2 * DOT_LANES);
    FLOAT.cast(s3).intoArray(sums, lane + 3 * DOT_LANES);
  }
}
