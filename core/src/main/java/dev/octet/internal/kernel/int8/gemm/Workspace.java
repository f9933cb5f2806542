package dev.octet.internal.kernel.int8.gemm;

import dev.octet.internal.kernel.int8.Accumulators;
import dev.octet.internal.kernel.int8.Int8GemmKernels;
import dev.octet.internal.kernel.micro.GemmKernel;
import dev.octet.internal.kernel.micro.GemmMethod;
import dev.octet.internal.kernel.micro.MicroKernels;
import dev.octet.internal.parallel.Scratch;
import java.util.Arrays;

/** One thread's buffers for integer GEMMs, and the block of rows that it is working on. */
@SuppressWarnings("NullAway.Init") // Each use begins with select.
final class Workspace {
  /** Whole vectors of a row read up to this far beyond it. */
  private static final int OVERREAD = 2 * MicroKernels.MOST_LANES;

  final Accumulators sums = new Accumulators();

  /** Where each row of the block starts in its source, and after them the last one again. */
  final int[] starts = new int[Accumulators.ROWS + GemmKernel.MOST_ROWS];

  /** Room for a row from the very end of its array, where whole vectors cannot read. */
  private final byte[] spare = new byte[2 * Int8GemmKernels.INT16_STEPS + OVERREAD];

  /** The time of each method for the block. */
  final float[] estimates = new float[GemmMethod.values().length];

  final Scratch scratch;
  MicroKernels kernels;
  int firstRow;
  int rows;

  /** The multiply-adds of the task at hand. */
  long work;

  private Workspace(Scratch scratch) {
    this.scratch = scratch;
  }

  static Workspace of(Scratch scratch) {
    return scratch.object(Workspace.class, () -> new Workspace(scratch));
  }

  void select(MicroKernels micro, Rows source, int first, int count) {
    kernels = micro;
    firstRow = first;
    rows = count;
    source.locate(first, count, starts);
  }

  /** Fills a last tile's spare rows with a real one, so that they spoil no overflow bound. */
  void repeatLastRow() {
    Arrays.fill(starts, rows, rows + GemmKernel.MOST_ROWS, starts[rows - 1]);
  }

  /** Returns the array, or where whole vectors would read past it, a copy of the row. */
  byte[] readable(byte[] data, int start, int channels) {
    if (start <= data.length - channels - OVERREAD) {
      return data;
    }
    System.arraycopy(data, start, spare, 0, channels);
    return spare;
  }

  /** Returns where a row starts in what {@link #readable} gave. */
  int startIn(byte[] readable, int start) {
    return readable == spare ? 0 : start;
  }
}
