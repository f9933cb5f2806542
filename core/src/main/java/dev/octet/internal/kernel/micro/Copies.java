package dev.octet.internal.kernel.micro;

import dev.octet.internal.math.ByteScale;
import org.jspecify.annotations.Nullable;

/** Calls a {@link CopyKernel} on vectors that may reach past the end of their array. */
public final class Copies {
  /**
   * Entering the inner loop costs more than a shorter line, so such rectangles go down the lines.
   */
  private static final int SHORT_LINE = 6;

  private Copies() {}

  /** Copies some adjacent vectors from each of some lines, as {@link #rectangle} does. */
  public static void lines(
      MicroKernels kernels,
      Object in,
      @Nullable ByteScale scale,
      int inAt,
      int inLine,
      int lines,
      int vectors,
      float[] out,
      int outAt,
      int outLine) {
    int pair = 2 * kernels.lanes();
    rectangle(
        kernels, 2, in, scale, inAt, inLine, pair, lines, vectors / 2, out, outAt, outLine, pair);
    int last = vectors / 2 * pair;
    rectangle(
        kernels,
        1,
        in,
        scale,
        inAt + last,
        inLine,
        0,
        lines,
        vectors % 2,
        out,
        outAt + last,
        outLine,
        0);
  }

  /**
   * Copies a rectangle whose steps are not negative. Lanes beyond the source's end become zeros.
   *
   * @param vectors how many adjacent ones each step takes: one or two
   * @param scale null if the source holds floats
   */
  public static void rectangle(
      MicroKernels kernels,
      int vectors,
      Object in,
      @Nullable ByteScale scale,
      int inAt,
      int inLine,
      int inStep,
      int lines,
      int count,
      float[] out,
      int outAt,
      int outLine,
      int outStep) {
    if (count == 0) {
      return;
    }
    int lanes = vectors * kernels.lanes();
    int length = scale == null ? ((float[]) in).length : ((byte[]) in).length;
    int room = length - lanes - inAt - (count - 1) * inStep;
    int whole = room < 0 ? 0 : room >= (lines - 1) * inLine ? lines : room / inLine + 1;
    CopyKernel kernel = kernels.copy(scale != null, vectors);
    int mask = scale == null ? 0 : scale.mask();
    int zeroPoint = scale == null ? 0 : scale.zeroPoint();
    if (count < Math.min(whole, SHORT_LINE)) {
      kernel.run(
          in, inAt, inStep, inLine, mask, zeroPoint, count, whole, out, outAt, outStep, outLine);
    } else {
      kernel.run(
          in, inAt, inLine, inStep, mask, zeroPoint, whole, count, out, outAt, outLine, outStep);
    }
    for (int line = whole; line < lines; line++) {
      for (int i = 0; i < count; i++) {
        int from = inAt + line * inLine + i * inStep;
        int to = outAt + line * outLine + i * outStep;
        if (from <= length - lanes) {
          kernel.run(in, from, 0, 0, mask, zeroPoint, 1, 1, out, to, 0, 0);
          continue;
        }
        for (int lane = 0; lane < lanes; lane++) {
          out[to + lane] =
              from + lane >= length
                  ? 0
                  : scale == null
                      ? ((float[]) in)[from + lane]
                      : scale.steps(((byte[]) in)[from + lane]);
        }
      }
    }
  }
}
