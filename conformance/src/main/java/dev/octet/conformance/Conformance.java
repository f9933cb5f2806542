package dev.octet.conformance;

import dev.octet.internal.conformance.compare.Bisection;
import dev.octet.internal.conformance.compare.Grade;
import dev.octet.internal.conformance.compare.Trial;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Runs a case in Octet and in ONNX Runtime and compares the outputs.
 *
 * <pre>{@code
 * Conformance.assertSameBits(Case.random("net", Onnx.read(Path.of("net.onnx")), 1));
 * }</pre>
 *
 * <p>A failed assertion saves its case for {@code octet check}, under the folder that the system
 * property {@code octet.failures} names, by default {@code target/failures}.
 */
public final class Conformance {
  private Conformance() {}

  /** Returns the first node whose values differ in any bit, or nothing if all outputs are equal. */
  public static Optional<Difference> firstDifference(Case sample, Profile profile) {
    return Bisection.firstDifference(sample, part -> Trial.run(part, profile))
        .map(found -> new Difference(found.node(), found.description()));
  }

  /** Fails, naming the first node that differs, unless both profiles give ONNX Runtime's bits. */
  public static void assertSameBits(Case sample) {
    for (Profile profile : Profile.values()) {
      Trial trial = Trial.run(sample, profile);
      if (!trial.meets(Grade.EXACT)) {
        throw failure(
            trial, firstDifference(sample, profile).map(found -> found + "\n").orElse(""));
      }
    }
  }

  /** Fails unless both profiles meet the grade of the case's operators. For generated cases. */
  public static void assertWithinGrade(Case sample) {
    for (Profile profile : Profile.values()) {
      Trial trial = Trial.run(sample, profile);
      if (!trial.meets(Grade.of(sample.model()))) {
        throw failure(trial, "");
      }
    }
  }

  private static AssertionError failure(Trial trial, String detail) {
    Path folder = Path.of(System.getProperty("octet.failures", "target/failures"));
    String name = trial.sample().name().replaceAll("[^\\w-]", "_") + "-" + trial.profile();
    return new AssertionError(
        trial + "\n" + detail + "Replay: " + trial.save(folder.resolve(name)));
  }
}
