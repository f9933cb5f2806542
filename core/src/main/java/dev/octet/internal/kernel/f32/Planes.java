package dev.octet.internal.kernel.f32;

import dev.octet.internal.kernel.conv.PanelGemm;
import dev.octet.internal.parallel.Scratch;

/**
 * Channels-first images as the left operand of a convolution. Neighbouring taps share their copies
 * along both axes, so a block of several lines copies each pixel little more than once.
 */
final class Planes {
  private static final int LINES = 4;
  private static final int MOST_ROWS = 640;

  private final Taps taps;
  private final Taps shared;
  private final Im2colMatrix matrix;

  /** Takes the length of a filter. */
  Planes(float[] images, Taps taps, int depth) {
    this.taps = taps;
    shared = taps.sharingColumns();
    matrix = new Im2colMatrix(images, depth / taps.count(), shared, shared.outputSize());
  }

  /** Returns the pixels that a block should have, given what suits other operands. */
  int blockRows(int usual) {
    boolean hasLines = taps.outputWidth() < taps.outputSize();
    return hasLines && shared.count() < taps.count()
        ? (int) Math.max(usual, Math.min((long) LINES * taps.outputWidth(), MOST_ROWS))
        : usual;
  }

  /** Unfolds as many of some output pixels as one GEMM can take, and returns how many. */
  int select(PanelGemm gemm, int image, int position, int most, Scratch scratch) {
    int width = taps.outputWidth();
    int pitch = shared.outputWidth();
    int left = position % width;
    int pixels = pitch == width ? most : Math.min(width - left, most);
    int lines = pixels == width ? most / width : 1;
    Im2col copies =
        shared.im2col(position / width * pitch + left, lines * pitch + pixels - width, scratch);
    float[] planes = copies.buffer(matrix.channels(), scratch);
    matrix.unfoldAll(copies, image, planes);

    int count = taps.count();
    int[] offsets = scratch.ints(Gemm.OPERAND_SLOT, matrix.channels() * count);
    for (int k = 0; k < matrix.channels() * count; k++) {
      offsets[k] = k < count ? taps.row(k, shared, copies) : offsets[k - count] + copies.length();
    }
    gemm.selectPlanes(image * taps.outputSize() + position, lines, pixels, pitch, planes, offsets);
    return lines * pixels;
  }
}
