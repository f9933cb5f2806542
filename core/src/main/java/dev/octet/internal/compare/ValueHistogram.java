package dev.octet.internal.compare;

import dev.octet.Comparison;
import dev.octet.internal.tensor.NdArray;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Counts values whose range is not known in advance, doubling its span whenever one lies outside.
 */
final class ValueHistogram {
  private static final int BINS = 128;

  private long[] counts = new long[BINS];
  private double start;
  private double width;

  void add(NdArray values) {
    double low = Double.POSITIVE_INFINITY;
    double high = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < values.count(); i++) {
      double value = values.getDouble(i);
      if (isCounted(value)) {
        low = Math.min(low, value);
        high = Math.max(high, value);
      }
    }
    if (low > high) {
      return;
    }
    cover(low, high);
    for (int i = 0; i < values.count(); i++) {
      double value = values.getDouble(i);
      if (isCounted(value)) {
        counts[Math.min((int) ((value - start) / width), BINS - 1)]++;
      }
    }
  }

  private static boolean isCounted(double value) {
    return Math.abs(value) <= Float.MAX_VALUE;
  }

  private void cover(double low, double high) {
    if (width == 0) {
      start = low;
      width = Math.max(high - low, 1e-6 * Math.max(Math.abs(low), 1e-6)) / (BINS - 1);
    }
    while (low < start || high > start + BINS * width) {
      int shift = low < start ? BINS : 0;
      long[] merged = new long[BINS];
      for (int bin = 0; bin < BINS; bin++) {
        merged[(bin + shift) / 2] += counts[bin];
      }
      counts = merged;
      start -= shift * width;
      width *= 2;
    }
  }

  /** Returns the bins from the first that is used to the last. */
  Comparison.Histogram result(String tensor, Optional<Comparison.Range> range) {
    int[] used = IntStream.range(0, BINS).filter(bin -> counts[bin] > 0).toArray();
    int from = used.length == 0 ? 0 : used[0];
    int to = used.length == 0 ? 0 : used[used.length - 1] + 1;
    return new Comparison.Histogram(
        tensor,
        new Comparison.Range(start + from * width, start + to * width),
        Arrays.stream(counts, from, to).boxed().toList(),
        range);
  }
}
