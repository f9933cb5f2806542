package dev.octet.internal.plan;

import dev.octet.internal.tensor.NdArray;

/** Watches a run, for calibration, comparison and profiles. */
@FunctionalInterface
public interface Observer {
  /**
   * Called after each step, those of subgraphs too. The tensors are valid only during the call.
   *
   * @param in null where an input is omitted or was packed
   */
  void stepDone(StepInfo step, NdArray[] in, NdArray[] out, long nanos);
}
