package dev.octet.internal.math;

/** The error function in float64, which the JDK lacks. */
public final class PreciseErf {
  /** From here on the result rounds to one. */
  private static final double SATURATION = 6;

  private PreciseErf() {}

  /** Sums the series whose terms all have one sign, so that nothing cancels. */
  public static double erf(double x) {
    if (Math.abs(x) >= SATURATION || Double.isNaN(x)) {
      return Math.signum(x);
    }
    double sum = x;
    double term = x;
    for (int n = 1; Math.abs(term) > Math.ulp(sum) / 4; n++) {
      term *= 2 * x * x / (2 * n + 1);
      sum += term;
    }
    return Math.max(-1, Math.min(1, 2 / Math.sqrt(Math.PI) * StrictMath.exp(-x * x) * sum));
  }
}
