package dev.octet.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.tools.Checker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** ONNX's own node tests. None may be wrong, and those that pass are held in a list. */
class NodeSuiteTest {
  private static final Path HELD = Path.of("src/test/resources/passing-node-tests.txt");
  private static final Path FOUND = Path.of("target/passing-node-tests.txt");

  @TempDir Path unpacked;

  @Test
  void noneIsWrongAndTheHeldOnesPass() throws IOException, InterruptedException {
    String archive = Fixtures.data("onnx-node-tests.tar.gz").toString();
    Process tar = new ProcessBuilder("tar", "-xzf", archive, "-C", unpacked.toString()).start();
    assertThat(tar.waitFor()).as("tar's exit status").isZero();
    List<Path> folders = Fixtures.list(unpacked.resolve("node"));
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
}
