package dev.octet.internal.compare;

import dev.octet.internal.tensor.NdArray;

/** The sums from which the distance between two streams of tensors follows. */
final class Difference {
  private double signal;
  private double noise;
  private double cosines;
  private double largest;
  private int tensors;

  /** Adds a pair of tensors of one shape. */
  void add(NdArray reference, NdArray candidate) {
    double referenceEnergy = 0;
    double candidateEnergy = 0;
    double product = 0;
    for (int i = 0; i < reference.count(); i++) {
      double expected = reference.getDouble(i);
      double actual = candidate.getDouble(i);
      if (Double.isFinite(expected) && Double.isFinite(actual)) {
        referenceEnergy += expected * expected;
        candidateEnergy += actual * actual;
        product += expected * actual;
        noise += (expected - actual) * (expected - actual);
        largest = Math.max(largest, Math.abs(expected - actual));
      } else if (Double.compare(expected, actual) != 0) {
        noise = Double.POSITIVE_INFINITY;
        largest = Double.POSITIVE_INFINITY;
      }
    }
    signal += referenceEnergy;
    cosines += cosine(product, referenceEnergy, candidateEnergy);
    tensors++;
  }

  private static double cosine(double product, double oneEnergy, double otherEnergy) {
    if (oneEnergy == 0 || otherEnergy == 0) {
      return oneEnergy == otherEnergy ? 1 : 0;
    }
    return Math.min(1, product / Math.sqrt(oneEnergy) / Math.sqrt(otherEnergy));
  }

  /** Returns the signal-to-noise ratio in decibels: infinite if nothing differed. */
  double sqnr() {
    return decibels(signal);
  }

  /** Returns the ratio of this noise to the stronger of the two signals. */
  double sqnrBeside(Difference other) {
    return decibels(Math.max(signal, other.signal));
  }

  private double decibels(double energy) {
    return noise == 0 ? Double.POSITIVE_INFINITY : 10 * StrictMath.log10(energy / noise);
  }

  /** Returns the mean of the pairs' cosines. */
  double cosine() {
    return tensors == 0 ? 0 : cosines / tensors;
  }

  double largestError() {
    return largest;
  }

  /** Returns how many pairs were added. */
  int tensors() {
    return tensors;
  }
}
