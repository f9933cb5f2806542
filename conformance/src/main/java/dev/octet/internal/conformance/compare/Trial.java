package dev.octet.internal.conformance.compare;

import dev.octet.Session;
import dev.octet.Tensor;
import dev.octet.conformance.Case;
import dev.octet.conformance.Oracle;
import dev.octet.conformance.Profile;
import dev.octet.internal.conformance.oracle.ExactSessions;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;

/**
 * One case run in both engines.
 *
 * @param expected ONNX Runtime's outputs
 */
public record Trial(
    Case sample, Profile profile, Map<String, Tensor> expected, Deviation deviation) {
  /** Throws if ONNX Runtime refuses the case. If Octet does, that is the deviation. */
  public static Trial run(Case sample, Profile profile) {
    try (Oracle oracle = Oracle.open(sample.model(), profile)) {
      return against(oracle.run(sample.inputs()), sample, profile);
    }
  }

  public static Trial against(Map<String, Tensor> expected, Case sample, Profile profile) {
    Deviation deviation;
    try (Session session = Session.open(sample.model(), profile.options())) {
      deviation = Deviation.between(expected, session.run(sample.inputs()));
    } catch (RuntimeException e) {
      deviation = Deviation.total("Octet throws " + e);
    }
    return new Trial(sample, profile, expected, deviation);
  }

  public boolean meets(Grade grade) {
    return grade.allows(deviation);
  }

  /** Saves the case with ONNX Runtime's outputs, and returns the command that replays it. */
  public String save(Path folder) {
    CaseFolder.write(folder, sample, expected);
    if (profile == Profile.FUSED) {
      ExactSessions.saveOptimized(sample.model(), folder.resolve("optimized-by-onnxruntime.onnx"));
    }
    return "octet check --exact --match %s%s %s"
        .formatted(
            Oracle.match().name().toLowerCase(Locale.ROOT),
            profile == Profile.LITERAL ? " --literal" : "",
            folder.toAbsolutePath());
  }

  @Override
  public String toString() {
    return "%s, %s profile: %s".formatted(sample.name(), profile, deviation);
  }
}
