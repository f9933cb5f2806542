package dev.octet.internal.image;

import com.twelvemonkeys.imageio.metadata.Entry;
import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import com.twelvemonkeys.imageio.metadata.tiff.TIFFReader;
import com.twelvemonkeys.imageio.stream.ByteArrayImageInputStream;
import dev.octet.Limits;
import dev.octet.OctetException;
import dev.octet.internal.onnx.FileKinds;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.IndexColorModel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;

/**
 * Decodes an image to the values that Pillow gives: upright, without alpha, and without colour
 * management. Nothing else refers to {@code java.desktop}, so a runtime may leave that out.
 */
public final class ImageDecoder {
  private static final long PNG_SIGNATURE = 0x89504E470D0A1A0AL;
  private static final int PNG_EXIF_CHUNK = 0x65584966;

  private ImageDecoder() {}

  public static Pixels decode(byte[] bytes, Limits limits) {
    try {
      if (JpegFile.isJpeg(bytes)) {
        JpegFile jpeg = JpegFile.parse(bytes);
        Pixels pixels =
            read(jpeg.image(), limits, reader -> jpeg.pixels(reader.readRaster(0, null)));
        return pixels.upright(orientation(jpeg.exif()));
      }
      return read(bytes, limits, reader -> pixels(reader.read(0)))
          .upright(orientation(exif(bytes)));
    } catch (OctetException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      // The JDK's decoders answer damaged files with all kinds of unchecked exceptions.
      throw new OctetException("the image is truncated or damaged; replace or remove it", e);
    }
  }

  private interface Decoding {
    Pixels from(ImageReader reader) throws IOException;
  }

  private static Pixels read(byte[] bytes, Limits limits, Decoding decoding) throws IOException {
    try (ImageInputStream in = new ByteArrayImageInputStream(bytes)) {
      ImageReader reader = readerFor(in).orElseThrow(() -> unknownFormat(bytes));
      try {
        List<String> warnings = new ArrayList<>();
        reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
        reader.setInput(in, true, true);
        ImageLimits.check(limits, reader.getHeight(0), reader.getWidth(0));
        Pixels pixels = decoding.from(reader);
        // The JPEG decoder only warns of a file that ends early, and fills the rest with grey.
        if (warnings.stream().anyMatch(warning -> warning.contains("Truncated"))) {
          throw new IOException("the image ends early");
        }
        return pixels;
      } finally {
        reader.dispose();
      }
    }
  }

  /** Prefers the JDK's reader, so that a host's plug-ins do not change the values. */
  private static Optional<ImageReader> readerFor(ImageInputStream in) {
    List<ImageReader> readers = new ArrayList<>();
    ImageIO.getImageReaders(in).forEachRemaining(readers::add);
    Module jdk = ImageIO.class.getModule();
    return readers.stream().min(Comparator.comparing(r -> !r.getClass().getModule().equals(jdk)));
  }

  private static OctetException unknownFormat(byte[] bytes) {
    return new OctetException(
        "not a JPEG, PNG, BMP, GIF or TIFF image"
            + FileKinds.explain(bytes).map(kind -> ": " + kind).orElse("; convert it to PNG"));
  }

  /** Returns a PNG file's EXIF chunk, and any other file whole: TIFF has the same structure. */
  private static byte[] exif(byte[] file) {
    ByteBuffer png = ByteBuffer.wrap(file);
    long at =
        file.length > Long.BYTES && png.getLong(0) == PNG_SIGNATURE ? Long.BYTES : file.length;
    // A chunk is its length, its kind, the content and a checksum.
    while (at + Long.BYTES <= file.length) {
      long start = at + Long.BYTES;
      long end = start + Integer.toUnsignedLong(png.getInt((int) at));
      if (png.getInt((int) at + Integer.BYTES) == PNG_EXIF_CHUNK && end <= file.length) {
        return Arrays.copyOfRange(file, (int) start, (int) end);
      }
      at = end + Integer.BYTES;
    }
    return file;
  }

  private static int orientation(byte[] exif) {
    try (ImageInputStream in = new ByteArrayImageInputStream(exif)) {
      Entry entry = new TIFFReader().read(in).getEntryById(TIFF.TAG_ORIENTATION);
      return entry != null && entry.getValue() instanceof Number number ? number.intValue() : 1;
    } catch (IOException | RuntimeException e) {
      // Most images have no EXIF data, and viewers show those with broken data as they are.
      return 1;
    }
  }

  private static Pixels pixels(BufferedImage image) {
    ColorModel colours = image.getColorModel();
    int space = colours.getColorSpace().getType();
    if (space == ColorSpace.TYPE_CMYK) {
      return stored(image).fromCmyk();
    }
    boolean plain = space == ColorSpace.TYPE_GRAY || space == ColorSpace.TYPE_RGB;
    return plain && !(colours instanceof IndexColorModel) ? stored(image) : converted(image);
  }

  /** Takes the stored values, since getRGB would apply a gamma curve to grey. */
  private static Pixels stored(BufferedImage image) {
    int channels = image.getColorModel().getNumColorComponents();
    Pixels pixels = Pixels.blank(image.getHeight(), image.getWidth(), channels);
    int[] row = new int[pixels.width()];
    for (int channel = 0; channel < channels; channel++) {
      int bits = image.getColorModel().getComponentSize(channel);
      if (bits > Short.SIZE) {
        throw new OctetException("the image has " + bits + " bits a channel; save it as an array");
      }
      for (int y = 0; y < pixels.height(); y++) {
        image.getRaster().getSamples(0, y, row.length, 1, channel, row);
        for (int x = 0; x < row.length; x++) {
          pixels.bytes()[(y * row.length + x) * channels + channel] = toByte(row[x], bits);
        }
      }
    }
    return pixels;
  }

  private static byte toByte(int value, int bits) {
    return (byte)
        (bits >= Byte.SIZE
            ? value >> (bits - Byte.SIZE)
            : value * Pixels.MAX_VALUE / ((1 << bits) - 1));
  }

  private static Pixels converted(BufferedImage image) {
    Pixels pixels = Pixels.blank(image.getHeight(), image.getWidth(), 3);
    int[] row = new int[pixels.width()];
    ByteBuffer out = ByteBuffer.wrap(pixels.bytes());
    for (int y = 0; y < pixels.height(); y++) {
      image.getRGB(0, y, row.length, 1, row, 0, row.length);
      for (int argb : row) {
        out.put((byte) (argb >> 16)).put((byte) (argb >> 8)).put((byte) argb);
      }
    }
    return pixels;
  }
}
