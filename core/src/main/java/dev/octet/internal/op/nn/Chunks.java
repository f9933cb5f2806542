package dev.octet.internal.op.nn;

import dev.octet.internal.kernel.Scratch;
import dev.octet.internal.kernel.Workers;

/** Independent rows, grouped into tasks of about equal size. */
record Chunks(int rows, int rowsPerTask) {
  /** The work on the rows from one up to, but not including, another. */
  @FunctionalInterface
  interface Task {
    void run(int from, int to, Scratch scratch);
  }

  static Chunks of(int rows, int rowLength, int elementsPerTask) {
    return new Chunks(rows, Math.max(1, elementsPerTask / Math.max(rowLength, 1)));
  }

  void forEach(Workers workers, long cost, Task task) {
    workers.forEach(
        rows == 0 ? 0 : (rows - 1) / rowsPerTask + 1,
        cost,
        (tile, scratch) -> {
          int from = tile * rowsPerTask;
          task.run(from, from + Math.min(rowsPerTask, rows - from), scratch);
        });
  }
}
