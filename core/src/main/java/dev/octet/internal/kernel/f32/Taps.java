package dev.octet.internal.kernel.f32;

import dev.octet.internal.parallel.Scratch;
import java.util.Arrays;

/**
 * Unfolds one channel under a sliding window, for a run of output positions.
 *
 * <p>Each tap of the window gets a contiguous row that holds what it sees at each position. Taps
 * above one another see the same values some output rows apart, so they share one longer row: a 3×3
 * window costs about three copies rather than nine.
 */
public final class Taps {
  /** Rows that share columns are multiplied one by one, which shorter ones do not repay. */
  private static final int LEAST_SHARED_WIDTH = 48;

  private final WindowKernels kernels;
  private final int[] input;
  private final int[] kernel;
  private final int[] strides;
  private final int[] dilations;
  private final int[] pads;
  private final int[] output;
  private final int last;
  private final int count;
  private final int inputSize;
  private final int outputSize;

  /** Taps this many rows apart can share a row... */
  private final int period;

  /** ...in which they start this far apart. */
  private final long step;

  /** All arrays have one entry for each spatial axis; {@code pads} are those before the input. */
  public Taps(
      FloatKernels kernels,
      int[] input,
      int[] kernel,
      int[] strides,
      int[] dilations,
      int[] pads,
      int[] output) {
    this(kernels.windows(), input, kernel, strides, dilations, pads, output);
  }

  private Taps(
      WindowKernels kernels,
      int[] input,
      int[] kernel,
      int[] strides,
      int[] dilations,
      int[] pads,
      int[] output) {
    this.kernels = kernels;
    this.input = twoAxes(input, 1);
    this.kernel = twoAxes(kernel, 1);
    this.strides = twoAxes(strides, 1);
    this.dilations = twoAxes(dilations, 1);
    this.pads = twoAxes(pads, 0);
    this.output = twoAxes(output, 1);
    last = this.input.length - 1;
    count = product(kernel);
    inputSize = product(input);
    outputSize = product(output);
    int common = greatestCommonDivisor(this.strides[0], this.dilations[0]);
    period = this.strides[0] / common;
    step = last == 1 ? (long) (this.dilations[0] / common) * this.output[1] : Long.MAX_VALUE;
  }

  private static int[] twoAxes(int[] values, int neutral) {
    return values.length == 1 ? new int[] {neutral, values[0]} : values;
  }

  private static int product(int[] extents) {
    return Arrays.stream(extents).reduce(1, Math::multiplyExact);
  }

  private static int greatestCommonDivisor(int a, int b) {
    return b == 0 ? a : greatestCommonDivisor(b, a % b);
  }

  public int count() {
    return count;
  }

  int inputSize() {
    return inputSize;
  }

  public int outputSize() {
    return outputSize;
  }

  /** Returns whether the window moves one element at a time and never starts or ends in padding. */
  public boolean isDenseAndUnpadded() {
    for (int axis = 0; axis <= last; axis++) {
      long unpadded = input[axis] - (kernel[axis] - 1L) * dilations[axis];
      if (strides[axis] != 1 || pads[axis] != 0 || output[axis] != unpadded) {
        return false;
      }
    }
    return true;
  }

  /**
   * Returns whether this is such a window, undilated and as wide as its plane. ONNX Runtime then
   * reads a single channel in place, and sums in another order.
   */
  public boolean readsRowsInPlace() {
    return isDenseAndUnpadded()
        && last == 1
        && dilations[0] == 1
        && dilations[1] == 1
        && kernel[1] == input[1];
  }

  int inputWidth() {
    return input[last];
  }

  int outputWidth() {
    return output[last];
  }

  /**
   * Returns a narrower window with longer output rows, whose taps stand for all of this one's. Taps
   * side by side see the same values some positions apart, just as those above one another do.
   * Where that saves too little, it returns this window.
   */
  Taps sharingColumns() {
    int common = greatestCommonDivisor(strides[last], dilations[last]);
    int apart = Math.min(strides[last] / common, kernel[last]);
    long extra = (kernel[last] - 1L) / apart * (dilations[last] / common);
    if (extra == 0 || extra > LEAST_SHARED_WIDTH || output[last] < LEAST_SHARED_WIDTH) {
      return this;
    }
    int[] narrower = kernel.clone();
    int[] longer = output.clone();
    narrower[last] = apart;
    longer[last] = Math.addExact(output[last], (int) extra);
    return new Taps(kernels, input, narrower, strides, dilations, pads, longer);
  }

  /** Returns where a tap's row starts among the copies for {@link #sharingColumns}. */
  int row(int tap, Taps shared, Im2col copies) {
    int apart = shared.kernel[last];
    int column = tap % kernel[last];
    int shift = (int) ((long) (column - column % apart) * dilations[last] / strides[last]);
    return copies.rows()[tap / kernel[last] * apart + column % apart] + shift;
  }

  /** Works out the copies for {@code n} positions from the given one on. */
  Im2col im2col(int position, int n, Scratch scratch) {
    int sourceStep = (int) Math.min(inputSize, (long) strides[last - 1] * input[last]);
    Im2col im2col = new Im2col(kernels, count, n, strides[last], sourceStep, output[last], scratch);
    int width = kernel[last];
    int height = count / width;
    int apart = step < n ? Math.min(period, height) : height;
    for (int top = 0; top < apart; top++) {
      int sharing = (height - 1 - top) / apart;
      for (int column = 0; column < width; column++) {
        for (int i = 0; i <= sharing; i++) {
          im2col.rows()[(top + i * apart) * width + column] = im2col.length() + (int) (i * step);
        }
        append(im2col, top, column, position, n + (int) (sharing * step));
      }
    }
    return im2col;
  }

  private void append(Im2col im2col, int tapRow, int tapColumn, int position, int n) {
    int width = output[last];
    int stride = strides[last];
    int shift = shift(tapColumn);
    int inside = inside(shift);
    int beyond = beyond(shift);
    int row = position / width;
    for (int done = 0, from = position % width; done < n; row++, from = 0) {
      int to = from + Math.min(width - from, n - done);
      int source = sourceRow(row, tapRow);
      int start = source < 0 ? to : Math.min(Math.max(from, inside), to);
      int end = Math.max(start, Math.min(to, beyond));
      im2col.pad(start - from);
      if (start < end) {
        im2col.copy(source + start * stride + shift, end - start);
      }
      im2col.pad(to - end);
      done += to - from;
    }
  }

  /**
   * Undoes the unfolding of some channels: adds each tap's row to the places that it would be
   * copied from. Each place meets its taps in rising order.
   */
  public void fold(float[] rows, int channels, float[] y, int yAt) {
    int width = output[last];
    for (int tapRow = 0; tapRow < count / kernel[last]; tapRow++) {
      for (int row = 0; row * width < outputSize; row++) {
        int target = sourceRow(row, tapRow);
        for (int column = 0; target >= 0 && column < kernel[last]; column++) {
          int shift = shift(column);
          int start = inside(shift);
          int n = beyond(shift) - start;
          int from = (tapRow * kernel[last] + column) * outputSize + row * width + start;
          int to = yAt + target + start * strides[last] + shift;
          for (int channel = 0; channel < channels; channel++) {
            add(rows, from + channel * count * outputSize, y, to + channel * inputSize, n);
          }
        }
      }
    }
  }

  private void add(float[] x, int from, float[] y, int to, int n) {
    int stride = strides[last];
    for (int i = 0, at = to; i < n; i++, at += stride) {
      y[at] += x[from + i];
    }
  }

  /** Returns the input column that a tap sees at the start of an output row. */
  private int shift(int tapColumn) {
    return (int) Math.min(input[last], (long) tapColumn * dilations[last] - pads[last]);
  }

  /** Returns the first position at which such a tap has left the leading padding. */
  private int inside(int shift) {
    return shift >= 0 ? 0 : (-shift - 1) / strides[last] + 1;
  }

  /** Returns the first position at which it has left the input. */
  private int beyond(int shift) {
    return shift >= input[last]
        ? 0
        : (int) Math.min(output[last], (input[last] - 1L - shift) / strides[last] + 1);
  }

  /** Returns where in its channel the input row lies that a tap sees, or -1 if it is padding. */
  private int sourceRow(int outputRow, int tapRow) {
    int offset = 0;
    int distance = input[last];
    int outer = outputRow;
    int tap = tapRow;
    for (int axis = last - 1; axis >= 0; axis--) {
      int place = axis == 0 ? outer : outer % output[axis];
      int index = axis == 0 ? tap : tap % kernel[axis];
      long coordinate = (long) place * strides[axis] + (long) index * dilations[axis] - pads[axis];
      if (coordinate < 0 || coordinate >= input[axis]) {
        return -1;
      }
      offset += (int) coordinate * distance;
      if (axis > 0) {
        distance *= input[axis];
        outer /= output[axis];
        tap /= kernel[axis];
      }
    }
    return offset;
  }
}
