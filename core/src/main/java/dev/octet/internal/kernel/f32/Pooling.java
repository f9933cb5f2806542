package dev.octet.internal.kernel.f32;

import dev.octet.internal.kernel.Scratch;
import dev.octet.internal.kernel.Workers;
import java.util.Arrays;

/** Maxima and averages under a sliding window, over each of several planes. */
public record Pooling(FloatKernels kernels, Taps taps, int planes) {
  /** Unfolded values at a time, which stay in the first-level cache. */
  private static final int BAND_ELEMENTS = 8 * 1024;

  private static final int BUFFER_SLOT = 0;
  private static final int CHAIN_SLOT = 1;

  /** Combines the unfolded rows of {@code n} positions. */
  @FunctionalInterface
  private interface Band {
    void reduce(float[] buffer, int[] rows, int position, int yAt, int n, Scratch scratch);
  }

  /** Takes the maximum, ignoring NaN and padding. */
  public void maximum(float[] x, float[] y, Workers workers) {
    forEachBand(
        x,
        Float.NEGATIVE_INFINITY,
        workers,
        (buffer, rows, position, at, n, scratch) -> {
          Arrays.fill(y, at, at + n, Float.NEGATIVE_INFINITY);
          for (int tap = 0; tap < taps.count(); tap++) {
            kernels.windows().maxRow(buffer, rows[tap], y, at, n);
          }
        });
  }

  /**
   * Divides each window's sum by the divisor of its position.
   *
   * @param chains tap {@code t} goes into the partial sum {@code t % chains}
   */
  public void average(float[] x, int chains, float[] divisors, float[] y, Workers workers) {
    forEachBand(
        x,
        0f,
        workers,
        (buffer, rows, position, at, n, scratch) -> {
          float[] chain = scratch.floats(CHAIN_SLOT, n);
          Arrays.fill(y, at, at + n, 0f);
          for (int first = 0; first < chains; first++) {
            System.arraycopy(buffer, rows[first], chain, 0, n);
            for (int tap = first + chains; tap < taps.count(); tap += chains) {
              kernels.rows().add(chain, 0, buffer, rows[tap], chain, 0, n);
            }
            kernels.rows().add(y, at, chain, 0, y, at, n);
          }
          for (int i = 0; i < n; i++) {
            y[at + i] /= divisors[position + i];
          }
        });
  }

  private void forEachBand(float[] x, float padding, Workers workers, Band band) {
    int positions = taps.outputSize();
    int longest =
        Math.max(WindowKernels.OVERRUN, (BAND_ELEMENTS / taps.count()) & -WindowKernels.OVERRUN);
    workers.forEach(
        planes,
        4L * planes * positions * taps.count(),
        (plane, scratch) -> {
          float[] buffer = scratch.floats(BUFFER_SLOT, taps.room(longest));
          int[] rows = scratch.ints(BUFFER_SLOT, taps.count());
          for (int position = 0; position < positions; position += longest) {
            int n = Math.min(longest, positions - position);
            taps.unfold(x, plane * taps.inputSize(), position, n, padding, buffer, 0, rows, 0);
            band.reduce(buffer, rows, position, plane * positions + position, n, scratch);
          }
        });
  }
}
