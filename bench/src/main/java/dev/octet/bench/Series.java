package dev.octet.bench;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** One measurement for each round of a {@link Race}. */
record Series(double[] rounds) {
  /** Divides round by round, so that what slowed both sides in a round cancels. */
  Series over(Series other) {
    return new Series(
        IntStream.range(0, rounds.length).mapToDouble(i -> rounds[i] / other.rounds[i]).toArray());
  }

  double median() {
    double[] sorted = Arrays.stream(rounds).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  /** Formats a ratio as its median and its range. */
  String ratio() {
    DoubleSummaryStatistics range = Arrays.stream(rounds).summaryStatistics();
    return String.format(Locale.ROOT, "%.2f (%.2f-%.2f)", median(), range.getMin(), range.getMax());
  }

  String time() {
    return String.format(Locale.ROOT, "%.1f", median());
  }

  static double geometricMean(List<Series> ratios) {
    return Math.exp(
        ratios.stream()
            .mapToDouble(ratio -> Math.log(ratio.median()))
            .average()
            .orElse(Double.NaN));
  }
}
