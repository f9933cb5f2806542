package dev.octet.internal.image;

import dev.octet.Limits;
import dev.octet.Limits.Bound;
import dev.octet.internal.tensor.Budget;

/** Refuses an image by its size, before its pixels exist. */
final class ImageLimits {
  /** A decoder's four 16-bit channels at most, and our own copy. */
  private static final int BYTES_PER_PIXEL = 11;

  private ImageLimits() {}

  static void check(Limits limits, int height, int width) {
    long pixels = (long) height * width;
    Budget.check(limits, Bound.IMAGE_PIXELS, pixels, "the image is too large");
    Budget.checkMemory(
        limits, Math.min(pixels, Long.MAX_VALUE / BYTES_PER_PIXEL) * BYTES_PER_PIXEL);
  }
}
