package dev.octet.internal.quantize.calibrate;

import dev.octet.internal.quantize.recipe.Grid;
import dev.octet.internal.quantize.recipe.RangeMethod;
import java.util.Arrays;

/** Chooses a tensor's range from its statistics. */
public final class RangeMethods {
  /** ONNX Runtime's number of bins, on whose edges its percentiles lie. */
  private static final int BINS = 2048;

  /** ONNX Runtime's float8 scale, a deviation over that of 0 to 255, spans this many deviations. */
  private static final double DEVIATIONS = 448 / Math.sqrt((256.0 * 256 - 1) / 12);

  private static final int ENTROPY_STRIDE = 8;
  private static final int MSE_CANDIDATES = 100;

  private RangeMethods() {}

  /** Every method but MinMax needs the histogram. */
  public static Interval choose(RangeMethod method, Observed seen, Grid grid) {
    if (seen.min() == seen.max()) {
      return Interval.of(seen);
    }
    return switch (method.kind()) {
      case MINMAX -> Interval.of(seen);
      case PERCENTILE -> percentile(seen, method.percent());
      case ENTROPY -> entropy(seen, grid);
      case MSE -> leastError(seen, grid);
      case DISTRIBUTION -> distribution(seen);
    };
  }

  private static Interval percentile(Observed seen, double percent) {
    if (percent == 100) {
      return Interval.of(seen);
    }
    long[] counts = seen.bins().magnitudes(seen.magnitude(), BINS);
    long below = seen.bins().zeros();
    int bin = 0;
    while (bin < BINS - 1 && (double) (below + counts[bin]) / seen.finite() < percent / 100) {
      below += counts[bin++];
    }
    // The left edge, as in ONNX Runtime, except that the first bin's would leave no range at all.
    double limit = (double) Math.max(bin, 1) * seen.magnitude() / BINS;
    return Interval.within(seen, -limit, limit);
  }

  private static Interval distribution(Observed seen) {
    Bins bins = seen.bins();
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < bins.size(); i++) {
      sum += bins.counts()[i] * bins.centre(i);
      squares += bins.counts()[i] * bins.centre(i) * bins.centre(i);
    }
    double mean = sum / seen.finite();
    double reach = DEVIATIONS * Math.sqrt(Math.max(0, squares / seen.finite() - mean * mean));
    return Interval.within(seen, mean - reach, mean + reach);
  }

  private static Interval entropy(Observed seen, Grid grid) {
    long[] counts = seen.bins().magnitudes(seen.magnitude(), BINS);
    boolean bothSigns = grid.symmetric() || (seen.min() < 0 && seen.max() > 0);
    int levels = (int) Math.min(BINS, (grid.steps() + 2) / (bothSigns ? 2 : 1));
    if (grid.type().isFloat()) {
      levels = 1 << (Byte.SIZE - 1);
    }
    int best = BINS;
    double least = Double.POSITIVE_INFINITY;
    for (int kept = BINS; kept >= levels; kept -= ENTROPY_STRIDE) {
      double divergence = divergence(counts, kept, levels);
      if (divergence < least) {
        least = divergence;
        best = kept;
      }
    }
    double limit = (double) best * seen.magnitude() / BINS;
    return Interval.within(seen, -limit, limit);
  }

  /**
   * Compares the first bins, with everything beyond them piled on the last, to the same bins merged
   * into levels and spread out again. The second is not rescaled, so clipping always costs.
   */
  private static double divergence(long[] counts, int kept, int levels) {
    long clipped = Arrays.stream(counts, kept, counts.length).sum();
    double sum = 0;
    for (int level = 0; level < levels; level++) {
      int from = level * kept / levels;
      int to = (level + 1) * kept / levels;
      long total = 0;
      int occupied = 0;
      for (int bin = from; bin < to; bin++) {
        total += counts[bin];
        occupied += counts[bin] > 0 ? 1 : 0;
      }
      double spread = occupied == 0 ? 0.5 : (double) total / occupied;
      for (int bin = from; bin < to; bin++) {
        long reference = counts[bin] + (bin == kept - 1 ? clipped : 0);
        sum += reference == 0 ? 0 : reference * StrictMath.log(reference / spread);
      }
    }
    return sum;
  }

  /** Narrows one end and then the other, twice, since each end's best depends on the other. */
  private static Interval leastError(Observed seen, Grid grid) {
    Interval best = Interval.of(seen);
    double least = squaredError(seen.bins(), best, grid);
    for (int round = 0; round < (grid.symmetric() ? 1 : 4); round++) {
      Interval start = best;
      for (int candidate = MSE_CANDIDATES; candidate > 0; candidate--) {
        double share = (double) candidate / MSE_CANDIDATES;
        Interval range =
            grid.symmetric()
                ? Interval.within(seen, -share * seen.magnitude(), share * seen.magnitude())
                : round % 2 == 0
                    ? Interval.within(seen, start.low(), share * seen.max())
                    : Interval.within(seen, share * seen.min(), start.high());
        double error = squaredError(seen.bins(), range, grid);
        if (error < least) {
          least = error;
          best = range;
        }
      }
    }
    return best;
  }

  /**
   * Counts the distance to the range for values outside it, and a twelfth of a step squared inside.
   */
  public static double squaredError(Bins bins, Interval range, Grid grid) {
    double high = Math.max(grid.symmetric() ? -range.low() : 0, Math.max(range.high(), 0));
    double low = grid.symmetric() ? -high : Math.min(range.low(), 0);
    double step = (high - low) / grid.steps();
    double sum = 0;
    for (int i = 0; i < bins.size(); i++) {
      double value = bins.centre(i);
      double beyond = Math.max(low - value, value - high);
      sum += bins.counts()[i] * (beyond > 0 ? beyond * beyond : step * step / 12);
    }
    return sum;
  }
}
