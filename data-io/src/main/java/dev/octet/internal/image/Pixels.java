package dev.octet.internal.image;

import dev.octet.internal.tensor.Shape;
import java.util.Arrays;
import java.util.Set;

/** An image of 8-bit grey or RGB values, row by row with each pixel's channels together. */
public record Pixels(int height, int width, int channels, byte[] bytes) {
  static final int MAX_VALUE = 255;

  static Pixels blank(int height, int width, int channels) {
    return new Pixels(
        height, width, channels, new byte[Shape.checked(height, width, channels).count()]);
  }

  static byte clamp(int value) {
    return (byte) Math.max(0, Math.min(value, MAX_VALUE));
  }

  /** Returns the light that an ink and the black printed over it leave. */
  static int printed(int ink, int black) {
    int product = ink * (MAX_VALUE - black) + 128;
    return MAX_VALUE - black - ((product + (product >> 8)) >> 8);
  }

  /** Turns four channels of ink into RGB. */
  Pixels fromCmyk() {
    Pixels result = blank(height, width, 3);
    for (int i = 0; i < result.bytes.length; i++) {
      int pixel = i / 3 * 4;
      result.bytes[i] = (byte) printed(at(pixel + i % 3), at(pixel + 3));
    }
    return result;
  }

  /** Converts between grey and RGB; the weights are ITU-R 601's, rounded as Pillow has them. */
  public Pixels withChannels(int wanted) {
    if (wanted == channels) {
      return this;
    }
    Pixels result = blank(height, width, wanted);
    for (int i = 0; i < height * width; i++) {
      if (wanted == 1) {
        int luma = 19595 * at(3 * i) + 38470 * at(3 * i + 1) + 7471 * at(3 * i + 2);
        result.bytes[i] = (byte) ((luma + 0x8000) >> 16);
      } else {
        Arrays.fill(result.bytes, wanted * i, wanted * (i + 1), bytes[i]);
      }
    }
    return result;
  }

  int at(int index) {
    return bytes[index] & MAX_VALUE;
  }

  Pixels crop(int top, int left, int rows, int columns) {
    Pixels result = blank(rows, columns, channels);
    int length = columns * channels;
    for (int y = 0; y < rows; y++) {
      System.arraycopy(
          bytes, ((top + y) * width + left) * channels, result.bytes, y * length, length);
    }
    return result;
  }

  /** Undoes an EXIF orientation: 2 to 4 mirror the image, and 5 to 8 also swap its axes. */
  Pixels upright(int orientation) {
    if (orientation < 2 || orientation > 8) {
      return this;
    }
    boolean swapped = orientation > 4;
    boolean fromRight = Set.of(2, 3, 7, 8).contains(orientation);
    boolean fromBottom = Set.of(3, 4, 6, 7).contains(orientation);
    Pixels result = swapped ? blank(width, height, channels) : blank(height, width, channels);
    for (int y = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        int row = fromBottom ? height - 1 - y : y;
        int column = fromRight ? width - 1 - x : x;
        int to = swapped ? column * height + row : row * width + column;
        System.arraycopy(bytes, (y * width + x) * channels, result.bytes, to * channels, channels);
      }
    }
    return result;
  }
}
