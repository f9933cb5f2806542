package dev.octet.conformance;

import static dev.octet.DataType.FLOAT32;
import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.OctetException;
import dev.octet.internal.Bridge;
import dev.octet.internal.conformance.compare.CaseFolder;
import dev.octet.internal.conformance.compare.Grade;
import dev.octet.internal.conformance.compare.Trial;
import dev.octet.internal.ir.Node;
import dev.octet.tools.Checker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** ONNX's own node tests. None may be wrong, and those that pass are held in a list. */
class NodeSuiteTest {
  private static final Path HELD = Path.of("src/test/resources/passing-node-tests.txt");
  private static final Path FOUND = Path.of("target/passing-node-tests.txt");

  /** Where ONNX Runtime misses the recorded result, and the forms that a grade does not cover. */
  private static final String NOT_COMPARED =
      "test_(attention.*qk_matmul_bias_.d_mask_causal|maxunpool_export_with_output_shape|resize_.*|batchnorm.*training_mode)";

  @TempDir Path unpacked;

  @Test
  void noneIsWrongAndTheHeldOnesPass() throws IOException, InterruptedException {
    List<Path> folders = Fixtures.list(unpack());
    List<String> held = Files.readAllLines(HELD);

    for (Profile profile : Profile.values()) {
      Checker checker = Checker.defaults().withSessionOptions(profile.options());
      List<String> passing = new ArrayList<>();
      List<String> wrong = new ArrayList<>();
      for (Path folder : folders) {
        Checker.Result result = checker.check(folder);
        switch (result.outcome()) {
          case PASS -> passing.add(folder.getFileName().toString());
          case WRONG -> wrong.add(folder.getFileName() + ": " + result.reason());
          case UNSUPPORTED -> assertThat(result.reason()).isNotEmpty();
        }
      }
      System.out.printf("%s: %d of %d node tests pass%n", profile, passing.size(), folders.size());
      Files.createDirectories(FOUND.getParent());
      Files.write(FOUND, passing);
      assertThat(wrong).as("wrong in the %s profile", profile).isEmpty();
      assertThat(held.stream().filter(name -> !passing.contains(name)))
          .as("no longer passing")
          .isEmpty();
      assertThat(passing.stream().filter(name -> !held.contains(name)))
          .as("newly passing; copy %s to %s", FOUND, HELD)
          .isEmpty();
    }
  }

  /** The operators that have no generator get their grade from these tests. */
  @Test
  void float32ResultsAreWithinTheirGradeOfOnnxRuntimes() throws IOException, InterruptedException {
    Path root = unpack();
    int compared = 0;
    for (String name : Files.readAllLines(HELD)) {
      Optional<Trial> trial =
          name.matches(NOT_COMPARED) ? Optional.empty() : trial(root.resolve(name));
      if (trial.isPresent()) {
        assertThat(trial.get().meets(Grade.of(trial.get().sample().model())))
            .as("%s", trial.get())
            .isTrue();
        compared++;
      }
    }
    System.out.printf("%d node tests compared with ONNX Runtime%n", compared);
    assertThat(compared).isGreaterThan(300);
  }

  private static Optional<Trial> trial(Path folder) {
    try {
      Case sample = CaseFolder.read(folder);
      List<Node> nodes = Bridge.definition(sample.model()).graph().nodes();
      boolean otherFloats =
          sample.model().outputs().stream()
              .anyMatch(y -> y.type().isFloat() && y.type() != FLOAT32);
      return nodes.size() > 1 || otherFloats || Grade.of(sample.model()) == Grade.UNGRADED
          ? Optional.empty()
          : Optional.of(Trial.run(sample, Profile.LITERAL));
    } catch (OctetException beyondOnnxRuntime) {
      return Optional.empty();
    }
  }

  private Path unpack() throws IOException, InterruptedException {
    String archive = Fixtures.data("onnx-node-tests.tar.gz").toString();
    Process tar = new ProcessBuilder("tar", "-xzf", archive, "-C", unpacked.toString()).start();
    assertThat(tar.waitFor()).as("tar's exit status").isZero();
    return unpacked.resolve("node");
  }
}
