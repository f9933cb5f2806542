package dev.octet.internal.quantize.calibrate;

import java.util.Arrays;

/**
 * A sparse histogram whose bin {@code i} holds the values from {@code i} to {@code i + 1} times a
 * power of two. Bins of that kind nest, so two histograms merge without any loss, and one pass over
 * the samples is enough. Exact zeros are counted apart, since quantizing them costs nothing.
 *
 * @param indices the bins that are not empty, ascending, each within {@link #REACH} of zero
 */
public record Bins(int exponent, int[] indices, long[] counts, long zeros) {
  private static final int REACH_BITS = 13;
  static final int REACH = 1 << REACH_BITS;
  static final int LEAST_EXPONENT = Float.MIN_EXPONENT - REACH_BITS;
  static final int GREATEST_EXPONENT = Float.MAX_EXPONENT + 1 - REACH_BITS;
  static final Bins EMPTY = new Bins(LEAST_EXPONENT, new int[0], new long[0], 0);

  /** Counts finite values up to a magnitude, in a scratch of {@code 2 * REACH} zeros. */
  static Bins of(float[] values, int count, float magnitude, int[] scratch) {
    int exponent = Math.getExponent(magnitude) + 1 - REACH_BITS;
    double perBin = Math.scalb(1.0, -exponent);
    long zeros = 0;
    for (int i = 0; i < count; i++) {
      if (values[i] == 0) {
        zeros++;
      } else if (Float.isFinite(values[i])) {
        scratch[(int) Math.floor(values[i] * perBin) + REACH]++;
      }
    }
    int[] indices = new int[Math.min(count, scratch.length)];
    long[] counts = new long[indices.length];
    int used = 0;
    for (int bin = 0; bin < scratch.length; bin++) {
      if (scratch[bin] > 0) {
        indices[used] = bin - REACH;
        counts[used++] = scratch[bin];
        scratch[bin] = 0;
      }
    }
    return new Bins(exponent, Arrays.copyOf(indices, used), Arrays.copyOf(counts, used), zeros);
  }

  Bins merge(Bins other) {
    int wider = Math.max(exponent, other.exponent);
    int[] merged = new int[size() + other.size()];
    long[] sums = new long[merged.length];
    int used = 0;
    for (int mine = 0, theirs = 0; mine < size() || theirs < other.size(); ) {
      int index = Math.min(indexAt(mine, wider), other.indexAt(theirs, wider));
      if (used == 0 || merged[used - 1] != index) {
        merged[used++] = index;
      }
      sums[used - 1] += index == indexAt(mine, wider) ? counts[mine++] : other.counts[theirs++];
    }
    return new Bins(
        wider, Arrays.copyOf(merged, used), Arrays.copyOf(sums, used), zeros + other.zeros);
  }

  private int indexAt(int position, int widerExponent) {
    return position < size()
        ? indices[position] >> Math.min(widerExponent - exponent, REACH_BITS)
        : Integer.MAX_VALUE;
  }

  /** Returns the number of bins that are not empty. */
  public int size() {
    return indices.length;
  }

  /** Returns the middle of the bin at a position among those that are not empty. */
  public double centre(int position) {
    return Math.scalb(indices[position] + 0.5, exponent);
  }

  public long total() {
    return zeros + Arrays.stream(counts).sum();
  }

  /** Returns the counts in equal bins between two values; the end bins take what lies outside. */
  public long[] regroup(double from, double to, int bins) {
    long[] grouped = new long[bins];
    for (int i = 0; i < size(); i++) {
      grouped[binOf(centre(i), from, to, bins)] += counts[i];
    }
    grouped[binOf(0, from, to, bins)] += zeros;
    return grouped;
  }

  /** Returns the counts of magnitudes, without the zeros, in equal bins up to a limit. */
  long[] magnitudes(double limit, int bins) {
    long[] grouped = new long[bins];
    for (int i = 0; i < size(); i++) {
      grouped[binOf(Math.abs(centre(i)), 0, limit, bins)] += counts[i];
    }
    return grouped;
  }

  private static int binOf(double value, double from, double to, int bins) {
    return Math.max(0, Math.min((int) ((value - from) / (to - from) * bins), bins - 1));
  }
}
