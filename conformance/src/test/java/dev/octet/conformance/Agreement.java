package dev.octet.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.Model;
import dev.octet.Session;
import dev.octet.Tensor;
import dev.octet.internal.conformance.compare.Deviation;
import dev.octet.onnx.Onnx;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What a whole model's outputs must have in common with ONNX Runtime's. */
enum Agreement {
  BITS,
  /** For models with an operator that has a tolerance: about 1e-4 of the largest output. */
  ROUNDING;

  private static final int PEAK_ULPS = 1024;

  void check(String what, Map<String, Tensor> expected, Map<String, Tensor> actual) {
    assertThat(expected).isNotEmpty();
    Deviation deviation = Deviation.between(expected, actual);
    System.out.println(what + ": " + deviation);
    assertThat(this == BITS ? deviation.isNone() : deviation.peakUlps() <= PEAK_ULPS)
        .as("%s: %s", what, deviation)
        .isTrue();
  }

  /** Runs all the inputs through one session of each engine, in both profiles. */
  void check(Path file, List<Map<String, Tensor>> inputs) {
    assertThat(inputs).isNotEmpty();
    Model model = Onnx.read(file);
    for (Profile profile : Profile.values()) {
      try (Oracle oracle = Oracle.open(file, profile);
          Session session = Session.open(model, profile.options())) {
        for (Map<String, Tensor> input : inputs) {
          String what = "%s, %s, %s".formatted(file, profile, input.values().iterator().next());
          check(what, oracle.run(input), session.run(input));
        }
      }
    }
  }
}
