package dev.octet.internal.quantize.calibrate;

import dev.octet.internal.tensor.NdArray;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** What calibration computed for the first samples, which spares the report a float session. */
public final class FirstOutputs {
  /** Larger outputs are computed again rather than held all through calibration. */
  private static final long MOST_ELEMENTS = 1 << 20;

  private final IdentityHashMap<Map<String, NdArray>, Map<String, NdArray>> bySample =
      new IdentityHashMap<>();

  synchronized void offer(
      Samples samples, Map<String, NdArray> sample, Map<String, NdArray> outputs) {
    if (samples.isAmongFirst(sample) && Samples.elements(outputs) <= MOST_ELEMENTS) {
      bySample.put(sample, outputs);
    }
  }

  /** Returns the outputs for each of these samples, or none unless all are known. */
  public synchronized List<Map<String, NdArray>> of(List<Map<String, NdArray>> samples) {
    return samples.stream().allMatch(bySample::containsKey)
        ? samples.stream().map(bySample::get).toList()
        : List.of();
  }
}
