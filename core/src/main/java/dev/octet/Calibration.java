package dev.octet;

import dev.octet.internal.quantize.recipe.Option;
import dev.octet.internal.quantize.recipe.Options;
import dev.octet.internal.quantize.recipe.RangeMethod;

/** A way to choose the range of each activation from the values seen on the samples. */
public final class Calibration {
  private final Options options;

  private Calibration(Options options) {
    this.options = options;
  }

  private static Calibration of(RangeMethod.Kind kind) {
    return new Calibration(Options.NONE.with(Option.CALIBRATION, kind));
  }

  /** Takes the least and the greatest value. */
  public static Calibration minMax() {
    return of(RangeMethod.Kind.MINMAX);
  }

  /** Takes the magnitude that this percentage of the values stay below, such as 99.99. */
  public static Calibration percentile(double percent) {
    return new Calibration(
        of(RangeMethod.Kind.PERCENTILE).options.with(Option.PERCENTILE, percent));
  }

  /** Takes the range that loses the least information, by Kullback-Leibler divergence. */
  public static Calibration entropy() {
    return of(RangeMethod.Kind.ENTROPY);
  }

  /** Takes the range with the least squared error of rounding and clipping together. */
  public static Calibration mse() {
    return of(RangeMethod.Kind.MSE);
  }

  /** Takes about six standard deviations on each side of the mean. */
  public static Calibration distribution() {
    return of(RangeMethod.Kind.DISTRIBUTION);
  }

  /** Returns other options with this method in place of theirs. */
  Options replaceIn(Options other) {
    return other.without(Option.PERCENTILE).overlaidBy(options);
  }

  @Override
  public String toString() {
    return String.join(" ", options.texts().values());
  }
}
