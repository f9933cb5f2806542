package dev.octet.internal.op.vision;

/** The ways to read between samples. */
enum Interpolation {
  NEAREST,
  LINEAR,
  CUBIC;

  /** The coefficient of Keys's cubic kernel, unless a node gives another. */
  static final float CUBIC_COEFFICIENT = -0.75f;

  /** Returns the distance from which a linear or cubic kernel is zero. */
  int radius() {
    return this == CUBIC ? 2 : 1;
  }

  /** Returns the weight that a linear or cubic kernel gives a sample at some distance. */
  double weight(double distance, double a) {
    double d = Math.abs(distance);
    if (d >= radius()) {
      return 0;
    }
    if (this != CUBIC) {
      return 1 - d;
    }
    return d <= 1 ? ((a + 2) * d - (a + 3)) * d * d + 1 : a * (((d - 5) * d + 8) * d - 4);
  }
}
