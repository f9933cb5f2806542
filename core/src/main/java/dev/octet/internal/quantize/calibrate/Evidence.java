package dev.octet.internal.quantize.calibrate;

import java.util.Optional;

/** What is known about a model's inputs: samples, saved statistics, or nothing. */
public record Evidence(Optional<Samples> samples, Optional<Statistics> statistics) {
  public static final Evidence NONE = new Evidence(Optional.empty(), Optional.empty());

  public static Evidence of(Samples samples) {
    return new Evidence(Optional.of(samples), Optional.empty());
  }

  public static Evidence of(Statistics statistics) {
    return new Evidence(Optional.empty(), Optional.of(statistics));
  }

  public boolean exists() {
    return samples.isPresent() || statistics.isPresent();
  }
}
