package dev.octet.internal.kernel.conv;

import static dev.octet.internal.kernel.micro.DepthwiseKernel.PIXELS;

import dev.octet.internal.kernel.chain.Block;
import dev.octet.internal.kernel.chain.Epilogue;
import dev.octet.internal.kernel.micro.AlignedBuffer;
import dev.octet.internal.kernel.micro.Copies;
import dev.octet.internal.kernel.micro.DepthwiseKernel;
import dev.octet.internal.kernel.micro.MicroKernels;
import dev.octet.internal.math.ByteScale;
import dev.octet.internal.parallel.Scratch;
import dev.octet.internal.parallel.Workers;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A convolution of channels-last images with one filter for each channel, over one or two axes. It
 * serves float32, and 8-bit images as whole numbers in floats.
 *
 * <p>Two vectors of channels of a patch are copied into a border of zeros. Its columns are dealt
 * out by their remainder under the stride, so that every tap reads adjacent pixels and one kernel
 * serves every size, stride and dilation.
 */
public final class Depthwise {
  /** With fewer channels, most of a vector would be empty. */
  private static final int FEWEST_CHANNELS = 4;

  private static final int BLANKS = 2;
  private static final int MOST_STRIDE = 4;

  /** The most pixels under one window, dilation included. */
  private static final int MOST_SPAN = 1024;

  /** The input pixels that a patch should hold. */
  private static final int PATCH_PIXELS = 900;

  /** Wider lines are cut, or a patch would be mostly the lines that it shares with the next. */
  private static final int WIDEST = 8 * PIXELS;

  private static final int MOST_VECTORS_IN_TASK = 16;
  private static final float[] ZEROS = new float[2 * MicroKernels.MOST_LANES];

  /** Gives a filter's weight at a tap. */
  @FunctionalInterface
  public interface Weights {
    float at(int channel, int tap);
  }

  private final MicroKernels kernels;
  private final int channels;
  private final int taps;
  private final int firstBlank;
  private final boolean hasBlanks;
  private final int lanes;

  /** The floats from one pixel of a patch to the next. */
  private final int pair;

  /** By vector of channels, tap and lane. The last vector may overlap the one before. */
  private final float[] weights;

  /**
   * Packs the filters.
   *
   * @param isFloat32 whether the images will be floats, which are summed in ONNX Runtime's order
   */
  public Depthwise(
      MicroKernels kernels, int channels, int taps, boolean isFloat32, Weights source) {
    this.kernels = kernels;
    this.channels = channels;
    // That order ends with a pair where it can, which two taps of zeros make a group of four.
    firstBlank = isFloat32 && taps % 4 >= 2 ? taps / 4 * 4 + 2 : Integer.MAX_VALUE;
    int slots = firstBlank <= taps ? taps + BLANKS : taps;
    // The kernel for that order ends with a single tap, which may be of zeros too.
    this.taps = isFloat32 ? slots / 4 * 4 + 1 : slots;
    hasBlanks = this.taps > taps;
    lanes = kernels.lanes();
    pair = 2 * lanes;
    weights = new float[Math.multiplyExact(vectors() * lanes, this.taps)];
    for (int packed = 0; packed < vectors() * lanes; packed++) {
      int channel = Block.trueColumn(packed, channels, lanes);
      for (int tap = 0; channel >= 0 && tap < taps; tap++) {
        weights[(packed / lanes * this.taps + slot(tap)) * lanes + packed % lanes] =
            source.at(channel, tap);
      }
    }
  }

  /** Strides and dilations may be empty, to mean ones. */
  public static boolean suits(int channels, int[] kernel, int[] strides, int[] dilations) {
    double span = 1;
    for (int axis = 0; axis < kernel.length; axis++) {
      span *= (kernel[axis] - 1.0) * (axis < dilations.length ? dilations[axis] : 1) + 1;
    }
    return channels >= FEWEST_CHANNELS
        && kernel.length <= 2
        && span <= MOST_SPAN
        && Arrays.stream(strides).allMatch(stride -> stride <= MOST_STRIDE);
  }

  private int slot(int tap) {
    return tap < firstBlank ? tap : tap + BLANKS;
  }

  private int vectors() {
    return ceilDiv(channels, lanes);
  }

  private static int ceilDiv(int count, int unit) {
    return (count + unit - 1) / unit;
  }

  /**
   * Convolves a batch. The epilogue must take floats.
   *
   * @param scale null if the images are floats
   */
  public void run(
      Object images,
      @Nullable ByteScale scale,
      int batch,
      Axis y,
      Axis x,
      Epilogue epilogue,
      Workers workers) {
    Patches patches = new Patches(images, scale, y, x, epilogue);
    int count = batch * patches.down * patches.across;
    int ranges =
        Math.max(ceilDiv(vectors(), MOST_VECTORS_IN_TASK), count < workers.threads() ? 2 : 1);
    int share = vectors() == 2 ? 2 / ranges : Partition.roundUp(ceilDiv(vectors(), ranges), 2);
    workers.forEach(
        count * ranges,
        (long) batch * y.output() * x.output() * channels * (taps + 2L * lanes),
        (tile, scratch) ->
            patches.run(
                tile / ranges,
                tile % ranges * share,
                Math.min(vectors(), (tile % ranges + 1) * share),
                scratch));
  }

  /** One thread's memory. */
  private static final class Space {
    final AlignedBuffer<float[]> buffer = AlignedBuffer.ofFloats();
    final Block block = new Block();
  }

  /** The division of one run's images into patches. */
  private final class Patches {
    private final Object images;
    private final @Nullable ByteScale scale;
    private final Axis y;
    private final Axis x;
    private final Epilogue epilogue;
    private final int width;
    private final int height;
    private final int down;
    private final int across;

    /** The floats in one remainder's share of one line of a patch, and in the whole line. */
    private final int pitch;

    private final int line;
    private final int size;
    private final DepthwiseKernel.Taps kind;
    private final DepthwiseKernel kernel;
    private final int[] offsets;

    Patches(Object images, @Nullable ByteScale scale, Axis y, Axis x, Epilogue epilogue) {
      this.images = images;
      this.scale = scale;
      this.y = y;
      this.x = x;
      this.epilogue = epilogue;
      int widest = y.span(y.output()) == 1 ? PATCH_PIXELS / 2 / x.stride() : WIDEST;
      kind = kind();
      width = Partition.roundUp(ceilDiv(x.output(), ceilDiv(x.output(), widest)), PIXELS);
      across = ceilDiv(x.output(), width);
      pitch = ceilDiv(x.span(width), x.stride()) * pair;
      line = pitch * x.stride();
      // A tall window needs as many lines of output, to repay the lines that it alone reads.
      int fitting =
          Math.max(
              y.kernel() / y.stride(), (PATCH_PIXELS * pair / line - y.span(1)) / y.stride() + 1);
      down = ceilDiv(y.output(), Math.max(1, fitting));
      height = ceilDiv(y.output(), down);
      size = y.span(height) * line;

      kernel = kernels.depthwise(kind);
      offsets = new int[taps / kind.run];
      // Blank taps read zeros after the patch, since a pixel might be infinite.
      Arrays.fill(offsets, size);
      for (int i = 0; i < y.kernel() * x.kernel() / kind.run; i++) {
        int column = i * kind.run % x.kernel() * x.dilation();
        offsets[slot(i)] = i * kind.run / x.kernel() * y.dilation() * line + place(column);
      }
    }

    private DepthwiseKernel.Taps kind() {
      if (scale == null) {
        return DepthwiseKernel.Taps.IN_FOURS;
      }
      if (kernels.tiles() == null || x.stride() > 1 || x.dilation() > 1) {
        return DepthwiseKernel.Taps.SINGLE;
      }
      return x.kernel() % 5 == 0
          ? DepthwiseKernel.Taps.RUNS_OF_5
          : x.kernel() % 3 == 0 ? DepthwiseKernel.Taps.RUNS_OF_3 : DepthwiseKernel.Taps.SINGLE;
    }

    void run(int patch, int fromVector, int toVector, Scratch scratch) {
      int image = patch / across / down;
      int top = patch / across % down * height;
      int left = patch % across * width;
      int lines = Math.min(height, y.output() - top);
      int pixels = Math.min(width, x.output() - left);
      if (lines <= 0 || fromVector >= toVector) {
        return;
      }
      Space space = scratch.object(Space.class, Space::new);
      int withBlanks = hasBlanks ? 2 * size : size;
      float[] buffer =
          space.buffer.reserve(
              kernels,
              withBlanks + (taps + lines * pixels + PIXELS) * pair,
              4L * lines * pixels * (toVector - fromVector) * lanes * taps);
      int origin = space.buffer.origin();
      int weightsAt = origin + withBlanks;
      int sumAt = weightsAt + taps * pair;
      int tileCount = lines * ceilDiv(pixels, PIXELS);
      int[] tiles = scratch.ints(0, 2 * tileCount);
      // Each tile's spare pixels are overwritten by the next line's.
      for (int row = 0, at = 0; row < lines; row++) {
        for (int pixel = 0; pixel < pixels; pixel += PIXELS) {
          tiles[at++] = origin + row * y.stride() * line + pixel * pair;
          tiles[at++] = sumAt + (row * pixels + pixel) * pair;
        }
      }
      int firstY = top * y.stride() - y.padBefore();
      int firstX = left * x.stride() - x.padBefore();
      clearBorder(firstY, y.span(lines), firstX, x.span(pixels), buffer, origin);
      Arrays.fill(buffer, origin + size, weightsAt, 0);

      // Whole lines follow each other in the output, and count as one.
      int together = across == 1 || epilogue.takesLines() ? lines : 1;
      Block block = space.block;
      block.lines = across == 1 ? 1 : together;
      block.lineRows = x.output();
      for (int vector = fromVector, count; vector < toVector; vector += count) {
        int channel = Block.trueColumn(vector * lanes, channels, lanes);
        count = vector + 1 < toVector && vector * lanes + pair <= channels ? 2 : 1;
        copy(image, channel, count, firstY, y.span(lines), firstX, x.span(pixels), buffer, origin);
        System.arraycopy(weights, vector * taps * lanes, buffer, weightsAt, count * taps * lanes);
        for (int shift = 0; shift < count * lanes; shift += lanes) {
          kernel.run(
              buffer, tiles, tileCount, offsets, offsets.length, weightsAt + shift * taps, shift);
        }
        for (int row = 0; row < lines; row += together) {
          block.hold(buffer, sumAt + row * pixels * pair, pair);
          block.place(
              (image * y.output() + top + row) * x.output() + left,
              together / block.lines * pixels,
              vector * lanes,
              count * lanes,
              channels);
          epilogue.write(block, scratch);
        }
      }
    }

    /** Returns where a column of the patch lies in its line. */
    private int place(int column) {
      return column % x.stride() * pitch + column / x.stride() * pair;
    }

    /** Zeros the part of a patch that lies outside the image. */
    private void clearBorder(
        int firstY, int lines, int firstX, int pixels, float[] out, int origin) {
      int fromY = Math.min(Math.max(-firstY, 0), lines);
      int toY = Math.min(Math.max(y.input() - firstY, fromY), lines);
      Arrays.fill(out, origin, origin + fromY * line, 0);
      Arrays.fill(out, origin + toY * line, origin + lines * line, 0);
      for (int column = 0; column < pixels; column++) {
        if (firstX + column < 0 || firstX + column >= x.input()) {
          int at = origin + fromY * line + place(column);
          kernels.copy(false, 2).run(ZEROS, 0, 0, 0, 0, 0, 1, toY - fromY, out, at, 0, line);
        }
      }
    }

    /** Copies the part of a patch that lies within the image. */
    private void copy(
        int image,
        int channel,
        int vectors,
        int firstY,
        int lines,
        int firstX,
        int pixels,
        float[] out,
        int origin) {
      int fromY = Math.max(firstY, 0);
      int count = Math.min(firstY + lines, y.input()) - fromY;
      int fromX = Math.max(firstX, 0);
      int toX = Math.min(firstX + pixels, x.input());
      for (int at = fromX; count > 0 && at < Math.min(toX, fromX + x.stride()); at++) {
        Copies.rectangle(
            kernels,
            vectors,
            images,
            scale,
            ((image * y.input() + fromY) * x.input() + at) * channels + channel,
            x.input() * channels,
            x.stride() * channels,
            count,
            ceilDiv(toX - at, x.stride()),
            out,
            origin + (fromY - firstY) * line + place(at - firstX),
            line,
            pair);
      }
    }
  }
}
