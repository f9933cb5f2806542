package dev.octet.internal.kernel.f32;

import dev.octet.internal.kernel.Scratch;

/**
 * Images as the right operand of a convolution: a row for each channel and tap, a column for each
 * output position. It exists only a channel at a time, on its way into the panels.
 *
 * @param channels those of one group; each group of each image is one batch
 */
record Unfolded(float[] images, int channels, Taps taps, int columns) implements RightOperand {
  @Override
  public void pack(
      ProductKernels kernels,
      int batch,
      int row,
      int depth,
      int column,
      int count,
      float[] panels,
      int panelStride,
      Scratch scratch) {
    float[] buffer = scratch.floats(Gemm.OPERAND_SLOT, taps.room(count));
    int[] rows = scratch.ints(Gemm.OPERAND_SLOT, taps.count());
    int width = kernels.panelWidth();
    int channel = batch * channels + row / taps.count();
    for (int k = 0, tap = row % taps.count(); k < depth; channel++, tap = 0) {
      taps.unfold(images, channel * taps.inputSize(), column, count, 0f, buffer, 0, rows, 0);
      for (; tap < taps.count() && k < depth; tap++, k++) {
        kernels.packRow(buffer, rows[tap], panels, k * width, panelStride, count);
      }
    }
  }

  /** Unfolds every channel of a batch, noting where each of its rows starts. */
  float[] unfoldAll(int batch, int column, int count, int[] rows, Scratch scratch) {
    int room = Math.addExact(Math.multiplyExact(channels * taps.count(), count), taps.room(0));
    float[] buffer = scratch.floats(Gemm.OPERAND_SLOT, room);
    for (int channel = 0, at = 0; channel < channels; channel++) {
      int plane = (batch * channels + channel) * taps.inputSize();
      at = taps.unfold(images, plane, column, count, 0f, buffer, at, rows, channel * taps.count());
    }
    return buffer;
  }
}
