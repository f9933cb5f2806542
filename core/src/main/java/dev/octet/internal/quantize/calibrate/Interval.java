package dev.octet.internal.quantize.calibrate;

/** A range of real values. */
public record Interval(float low, float high) {
  public static Interval of(Observed seen) {
    return new Interval(seen.min(), seen.max());
  }

  /** Returns the part of what was seen that lies between two bounds. */
  static Interval within(Observed seen, double low, double high) {
    return new Interval(clamp(low, seen), clamp(high, seen));
  }

  private static float clamp(double value, Observed seen) {
    return (float) Math.max(seen.min(), Math.min(value, seen.max()));
  }
}
