package dev.octet.internal.kernel.int8;

import dev.octet.internal.kernel.Scratch;
import dev.octet.internal.math.ByteScale;
import java.util.Arrays;

/**
 * A sliding window over a batch of channels-last images. Arrays have one entry for each spatial
 * axis.
 */
public record ImageWindow(
    int batch,
    int channels,
    int[] input,
    int[] kernel,
    int[] strides,
    int[] dilations,
    int[] padsBefore,
    int[] output) {
  /** Readers copy eight bytes at a time and widen whole groups, so they may pass the end. */
  private static final int SLACK = 32;

  public int taps() {
    return product(kernel);
  }

  public int outputPixels() {
    return batch * product(output);
  }

  /** Returns this window with one more position along each axis that has an odd number. */
  ImageWindow withEvenOutput() {
    int[] even = output.clone();
    Arrays.setAll(even, axis -> output[axis] + output[axis] % 2);
    return new ImageWindow(batch, channels, input, kernel, strides, dilations, padsBefore, even);
  }

  /** Returns the size of the largest copy that a convolution may make of the images. */
  public long mostCopiedBytes() {
    boolean mayBeWinograd =
        Arrays.equals(kernel, new int[] {3, 3}) && Arrays.equals(strides, new int[] {1, 1});
    return (mayBeWinograd ? withEvenOutput() : this).paddedBytes();
  }

  /** Returns the size of the copy that {@link #rows} makes if the images need padding. */
  private long paddedBytes() {
    double bytes = (double) batch * channels;
    for (int extent : padded()) {
      bytes *= extent;
    }
    return (long) (bytes + SLACK);
  }

  /**
   * Returns the window's positions as rows. Images that need padding are copied into a border of
   * the zero point first, so that no kernel has an edge to mind.
   */
  Rows rows(byte[] images, ByteScale scale, Scratch scratch) {
    int[] padded = padded();
    int rank = input.length;
    int[] pitches = pitches(padded);
    byte[] data = images;
    if (!Arrays.equals(padded, input) || Arrays.stream(padsBefore).anyMatch(pad -> pad > 0)) {
      data = scratch.bytes(0, (int) paddedBytes());
      Border border = new Border(images, pitches(input), data, pitches, (byte) scale.zeroPoint());
      for (int image = 0; image < batch; image++) {
        copy(border, 0, image * border.sourcePitches[0], image * pitches[0]);
      }
    }
    int[] extents = new int[rank + 1];
    int[] steps = new int[rank + 1];
    extents[0] = batch;
    steps[0] = pitches[0];
    for (int axis = 0; axis < rank; axis++) {
      extents[axis + 1] = output[axis];
      steps[axis + 1] = strides[axis] * pitches[axis + 1];
    }
    return new Rows(data, 0, scale, extents, steps, tapOffsets(pitches), channels);
  }

  /** Returns the extents that cover both the input and every position of the window. */
  int[] padded() {
    int[] padded = new int[input.length];
    for (int axis = 0; axis < padded.length; axis++) {
      int reach = (output[axis] - 1) * strides[axis] + (kernel[axis] - 1) * dilations[axis] + 1;
      padded[axis] = Math.max(reach, padsBefore[axis] + input[axis]);
    }
    return padded;
  }

  private record Border(
      byte[] source, int[] sourcePitches, byte[] target, int[] pitches, byte fill) {}

  private void copy(Border border, int axis, int source, int target) {
    int pitch = border.pitches[axis + 1];
    int start = target + padsBefore[axis] * pitch;
    int end = start + input[axis] * pitch;
    Arrays.fill(border.target, target, start, border.fill);
    Arrays.fill(border.target, end, target + border.pitches[axis], border.fill);
    if (axis == input.length - 1) {
      System.arraycopy(border.source, source, border.target, start, end - start);
      return;
    }
    for (int i = 0; i < input[axis]; i++) {
      copy(border, axis + 1, source + i * border.sourcePitches[axis + 1], start + i * pitch);
    }
  }

  /** Returns the distance between images, and then between neighbours along each axis. */
  private int[] pitches(int[] extents) {
    int[] pitches = new int[extents.length + 1];
    pitches[extents.length] = channels;
    for (int axis = extents.length - 1; axis >= 0; axis--) {
      pitches[axis] = pitches[axis + 1] * extents[axis];
    }
    return pitches;
  }

  private int[] tapOffsets(int[] pitches) {
    int[] offsets = new int[taps()];
    for (int tap = 0; tap < offsets.length; tap++) {
      for (int axis = kernel.length - 1, rest = tap; axis >= 0; rest /= kernel[axis--]) {
        offsets[tap] += rest % kernel[axis] * dilations[axis] * pitches[axis + 1];
      }
    }
    return offsets;
  }

  private static int product(int[] extents) {
    int product = 1;
    for (int extent : extents) {
      product *= extent;
    }
    return product;
  }
}
