package dev.octet.internal.kernel.f32;

import dev.octet.internal.kernel.Workers;
import java.util.Arrays;

/** The maximum under a sliding window in each plane, ignoring NaN and padding. */
public final class MaxPooling {
  private static final int BAND_ELEMENTS = 8 * 1024;
  private static final int SLOT = 0;

  private MaxPooling() {}

  public static void run(
      FloatKernels kernels, Taps taps, int planes, float[] x, float[] y, Workers workers) {
    int positions = taps.outputSize();
    int band = Math.max(1, BAND_ELEMENTS / taps.count());
    workers.forEach(
        planes,
        4L * planes * positions * taps.count(),
        (plane, scratch) -> {
          float[] buffer = scratch.floats(SLOT, taps.room(band));
          int[] rows = scratch.ints(SLOT, taps.count());
          for (int position = 0; position < positions; position += band) {
            int n = Math.min(band, positions - position);
            int at = plane * positions + position;
            taps.unfold(
                x,
                plane * taps.inputSize(),
                position,
                n,
                Float.NEGATIVE_INFINITY,
                buffer,
                0,
                rows,
                0);
            Arrays.fill(y, at, at + n, Float.NEGATIVE_INFINITY);
            for (int tap = 0; tap < taps.count(); tap++) {
              kernels.windows().maxRow(buffer, rows[tap], y, at, n);
            }
          }
        });
  }
}
