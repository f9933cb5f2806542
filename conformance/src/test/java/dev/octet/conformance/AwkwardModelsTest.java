package dev.octet.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.octet.Model;
import dev.octet.Session;
import dev.octet.onnx.Onnx;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Valid models in unusual forms, each with recorded outputs. */
class AwkwardModelsTest {
  @TestFactory
  Stream<DynamicTest> giveTheirExpectedOutputs() {
    List<Path> folders = Fixtures.list(Fixtures.stress("models/ordinary"));
    assertThat(folders).isNotEmpty();
    return folders.stream()
        .map(folder -> dynamicTest(folder.getFileName().toString(), () -> check(folder)));
  }

  private static void check(Path folder) {
    Model model = Onnx.read(folder.resolve("model.onnx"));
    for (Profile profile : Profile.values()) {
      try (Session session = Session.open(model, profile.options())) {
        Agreement.ROUNDING.check(
            folder.getFileName() + ", " + profile,
            Fixtures.arrays(folder.resolve("expected.npz")),
            session.run(Fixtures.arrays(folder.resolve("input.npz"))));
      }
    }
  }
}
