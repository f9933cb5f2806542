package dev.octet.internal.image;

import dev.octet.data.Preprocessing.Filter;
import java.util.Arrays;

/**
 * Resizes as Pillow does, since most models were trained on its results: one axis after the other,
 * with a filter that widens when shrinking, fixed-point weights and 8-bit values in between.
 */
final class Resampler {
  private static final int WEIGHT_BITS = 22;
  private static final double BICUBIC_A = -0.5;

  /** An axis is resized, and only so many positions from the first are computed. */
  record Axis(int source, int resized, int first, int kept) {
    long shrinkage() {
      return (long) source - resized;
    }
  }

  /** The weights of the source positions from {@code start} on, for one position of the result. */
  private record Taps(int start, int[] weights) {}

  private Resampler() {}

  static Pixels resize(Pixels image, Axis rows, Axis columns, Filter filter) {
    Taps[] down = taps(rows, filter);
    Taps[] across = taps(columns, filter);
    // The order shows in the rounding. This is how Pillow 13 chooses it.
    if (rows.shrinkage() > Math.max(0, 2 * columns.shrinkage())) {
      return across(down(image, down, 0), across);
    }
    Taps last = down[down.length - 1];
    int top = down[0].start();
    Pixels needed = image.crop(top, 0, last.start() + last.weights().length - top, image.width());
    return down(across(needed, across), down, top);
  }

  private static Pixels across(Pixels image, Taps[] taps) {
    int channels = image.channels();
    Pixels result = Pixels.blank(image.height(), taps.length, channels);
    for (int y = 0, to = 0; y < image.height(); y++) {
      for (Taps tap : taps) {
        int from = (y * image.width() + tap.start()) * channels;
        for (int channel = 0; channel < channels; channel++) {
          result.bytes()[to++] = blend(image, from + channel, channels, tap.weights());
        }
      }
    }
    return result;
  }

  private static Pixels down(Pixels image, Taps[] taps, int top) {
    int rowLength = image.width() * image.channels();
    Pixels result = Pixels.blank(taps.length, image.width(), image.channels());
    for (int y = 0; y < taps.length; y++) {
      int from = (taps[y].start() - top) * rowLength;
      for (int x = 0; x < rowLength; x++) {
        result.bytes()[y * rowLength + x] = blend(image, from + x, rowLength, taps[y].weights());
      }
    }
    return result;
  }

  private static byte blend(Pixels image, int from, int step, int[] weights) {
    int sum = 1 << (WEIGHT_BITS - 1);
    for (int i = 0; i < weights.length; i++) {
      sum += image.at(from + i * step) * weights[i];
    }
    return Pixels.clamp(sum >> WEIGHT_BITS);
  }

  private static Taps[] taps(Axis axis, Filter filter) {
    double scale = (double) axis.source() / axis.resized();
    Taps[] taps = new Taps[axis.kept()];
    if (filter == Filter.NEAREST || axis.source() == axis.resized()) {
      // The position is a running sum, whose rounding decides ties.
      double position = scale / 2;
      for (int i = -axis.first(); i < taps.length; i++, position += scale) {
        if (i >= 0) {
          taps[i] =
              new Taps(Math.min((int) position, axis.source() - 1), new int[] {1 << WEIGHT_BITS});
        }
      }
    } else {
      Arrays.setAll(
          taps, i -> taps((axis.first() + i + 0.5) * scale, scale, axis.source(), filter));
    }
    return taps;
  }

  private static Taps taps(double centre, double scale, int length, Filter filter) {
    double stretch = Math.max(scale, 1);
    double reach = radius(filter) * stretch;
    int start = Math.max((int) (centre - reach + 0.5), 0);
    double[] exact = new double[Math.min((int) (centre + reach + 0.5), length) - start];
    double total = 0;
    for (int i = 0; i < exact.length; i++) {
      exact[i] = weight(filter, Math.abs((i + start - centre + 0.5) * (1 / stretch)));
      total += exact[i];
    }
    int[] weights = new int[exact.length];
    for (int i = 0; i < weights.length; i++) {
      double scaled = exact[i] / total * (1 << WEIGHT_BITS);
      weights[i] = (int) (scaled + Math.copySign(0.5, scaled));
    }
    return new Taps(start, weights);
  }

  private static int radius(Filter filter) {
    return switch (filter) {
      case NEAREST, BILINEAR -> 1;
      case BICUBIC -> 2;
      case LANCZOS -> 3;
    };
  }

  private static double weight(Filter filter, double x) {
    if (x >= radius(filter)) {
      return 0;
    }
    return switch (filter) {
      case NEAREST, BILINEAR -> 1 - x;
      case BICUBIC ->
          x < 1
              ? ((BICUBIC_A + 2) * x - (BICUBIC_A + 3)) * x * x + 1
              : (((x - 5) * x + 8) * x - 4) * BICUBIC_A;
      case LANCZOS -> sinc(x) * sinc(x / 3);
    };
  }

  private static double sinc(double x) {
    return x == 0 ? 1 : StrictMath.sin(x * Math.PI) / (x * Math.PI);
  }
}
