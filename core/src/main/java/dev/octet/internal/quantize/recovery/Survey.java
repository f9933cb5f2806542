package dev.octet.internal.quantize.recovery;

import dev.octet.internal.quantize.calibrate.Probe;
import dev.octet.internal.quantize.calibrate.Samples;
import dev.octet.internal.quantize.prepare.Subject;
import dev.octet.internal.quantize.recipe.Context;
import dev.octet.internal.tensor.NdArray;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** One pass of the float model over the samples, for the statistics of channels. */
final class Survey {
  /** Moments settle long before this; the final ranges come from all the samples. */
  private static final int MOST_SAMPLES = 128;

  private Survey() {}

  /** Returns the usable statistics, and shows each tensor to a further listener. */
  static Map<Channels.Key, Channels> run(
      String stage,
      Subject subject,
      Set<Channels.Key> keys,
      Samples samples,
      Context context,
      BiConsumer<Channels.Key, NdArray> listener) {
    Map<Channels.Key, Channels> seen = new HashMap<>();
    if (keys.isEmpty()) {
      return seen;
    }
    BiConsumer<String, NdArray> watch =
        (tensor, values) -> {
          for (Channels.Key key :
              List.of(new Channels.Key(tensor, true), new Channels.Key(tensor, false))) {
            if (keys.contains(key) && values.count() > 0) {
              seen.computeIfAbsent(key, absent -> new Channels(key.count(values)))
                  .add(values.floats(), values.count(), key.run(values));
              listener.accept(key, values);
            }
          }
        };
    try (Probe probe =
        new Probe(
            subject,
            keys.stream().map(Channels.Key::tensor).collect(Collectors.toSet()),
            context)) {
      samples.forEach(stage, MOST_SAMPLES, sample -> probe.run(sample, watch));
    }
    seen.values().removeIf(channels -> !channels.isUsable());
    return seen;
  }
}
