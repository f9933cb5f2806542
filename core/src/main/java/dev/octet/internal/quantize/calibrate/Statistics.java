package dev.octet.internal.quantize.calibrate;

import dev.octet.OctetException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * The result of calibration.
 *
 * @param model the fingerprint of the model; empty for statistics that are never saved
 * @param multiplyAdds each product's sum over all samples, by node name
 */
public record Statistics(
    String model, long samples, Map<String, Observed> tensors, Map<String, Long> multiplyAdds) {
  public static final Statistics NONE = new Statistics("", 0, Map.of(), Map.of());

  public Statistics {
    tensors = Collections.unmodifiableMap(new TreeMap<>(tensors));
    multiplyAdds = Collections.unmodifiableMap(new TreeMap<>(multiplyAdds));
  }

  public Statistics merge(Statistics other) {
    if (!model.equals(other.model)) {
      throw new OctetException("these statistics come from different models and cannot be merged");
    }
    Map<String, Observed> seen = new HashMap<>(tensors);
    other.tensors.forEach((name, observed) -> seen.merge(name, observed, Observed::merge));
    Map<String, Long> work = new HashMap<>(multiplyAdds);
    other.multiplyAdds.forEach((name, count) -> work.merge(name, count, Long::sum));
    return new Statistics(model, samples + other.samples, seen, work);
  }

  public Statistics ofModel(String fingerprint) {
    return new Statistics(fingerprint, samples, tensors, multiplyAdds);
  }

  /** Returns these statistics with other ones filling in for the tensors that they lack. */
  public Statistics completedBy(Statistics other) {
    Map<String, Observed> seen = new HashMap<>(other.tensors);
    seen.putAll(tensors);
    return new Statistics(model, samples, seen, multiplyAdds);
  }
}
