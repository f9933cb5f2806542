package dev.octet.internal.op.signal;

import dev.octet.Limits;
import dev.octet.internal.kernel.Scratch;
import dev.octet.internal.tensor.Budget;
import dev.octet.internal.tensor.Shape;
import java.util.Arrays;

/**
 * The discrete Fourier transform of one length, in float64 and O(n log n): radix 2 for a power of
 * two, and otherwise Bluestein's convolution with a chirp.
 */
final class Fft {
  private static final int BYTES_A_POINT = 96;

  private final int length;

  /** The power of two that the butterflies work on. */
  private final int padded;

  /** Roots of unity. Here and below, real and imaginary parts alternate. */
  private final double[] roots;

  private final double[] chirp;
  private final double[] chirpSpectrum;

  Fft(int length, Limits limits) {
    this.length = length;
    boolean direct = Integer.bitCount(length) == 1;
    long size = direct ? length : Long.highestOneBit(2L * length - 1) * 2;
    Budget.checkMemory(limits, BYTES_A_POINT * size);
    padded = Shape.checked(size, 2).size(0);
    roots = new double[padded];
    for (int k = 0; k < padded / 2; k++) {
      setTurn(roots, k, k, padded);
    }
    chirp = new double[direct ? 0 : 2 * length];
    chirpSpectrum = new double[direct ? 0 : 2 * padded];
    if (!direct) {
      prepareChirp();
    }
  }

  private void prepareChirp() {
    for (int k = 0; k < length; k++) {
      setTurn(chirp, k, (long) k * k % (2L * length), 2L * length);
      for (int at : new int[] {k, (padded - k) % padded}) {
        chirpSpectrum[2 * at] = chirp[2 * k] / padded;
        chirpSpectrum[2 * at + 1] = -chirp[2 * k + 1] / padded;
      }
    }
    butterflies(chirpSpectrum);
  }

  /** Stores the point a fraction of a turn clockwise from 1. */
  private static void setTurn(double[] values, int index, long numerator, long denominator) {
    double angle = -2 * Math.PI * (double) numerator / (double) denominator;
    values[2 * index] = StrictMath.cos(angle);
    values[2 * index + 1] = StrictMath.sin(angle);
  }

  /** Returns a zeroed buffer that is long enough for the transforms. */
  double[] buffer(Scratch scratch) {
    double[] values = scratch.doubles(0, 2 * padded);
    Arrays.fill(values, 0, 2 * padded, 0);
    return values;
  }

  /** Returns the rough cost of one transform, in the unit of {@link Workers#forEach}. */
  long cost() {
    return 40L * padded * (Integer.numberOfTrailingZeros(padded) + 1);
  }

  void forward(double[] values) {
    if (padded == length) {
      butterflies(values);
      return;
    }
    multiply(values, chirp);
    butterflies(values);
    multiply(values, chirpSpectrum);
    conjugate(values, padded, 1);
    butterflies(values);
    conjugate(values, length, 1);
    multiply(values, chirp);
  }

  void inverse(double[] values) {
    conjugate(values, length, 1);
    forward(values);
    conjugate(values, length, length);
  }

  private static void conjugate(double[] values, int count, double divisor) {
    for (int i = 0; i < 2 * count; i += 2) {
      values[i] /= divisor;
      values[i + 1] /= -divisor;
    }
  }

  private static void multiply(double[] values, double[] factors) {
    for (int i = 0; i < factors.length; i += 2) {
      double real = values[i] * factors[i] - values[i + 1] * factors[i + 1];
      values[i + 1] = values[i] * factors[i + 1] + values[i + 1] * factors[i];
      values[i] = real;
    }
  }

  private void butterflies(double[] values) {
    reverseBits(values);
    for (int half = 1; half < padded; half *= 2) {
      int rootStep = padded / half;
      for (int block = 0; block < padded; block += 2 * half) {
        for (int k = 0; k < half; k++) {
          int even = 2 * (block + k);
          int odd = even + 2 * half;
          double cos = roots[k * rootStep];
          double sin = roots[k * rootStep + 1];
          double real = values[odd] * cos - values[odd + 1] * sin;
          double imaginary = values[odd] * sin + values[odd + 1] * cos;
          values[odd] = values[even] - real;
          values[odd + 1] = values[even + 1] - imaginary;
          values[even] += real;
          values[even + 1] += imaginary;
        }
      }
    }
  }

  private void reverseBits(double[] values) {
    int shift = Integer.numberOfLeadingZeros(padded) + 1;
    for (int i = 1; i < padded; i++) {
      int j = Integer.reverse(i) >>> shift;
      for (int part = 0; part < 2 && i < j; part++) {
        double held = values[2 * i + part];
        values[2 * i + part] = values[2 * j + part];
        values[2 * j + part] = held;
      }
    }
  }
}
