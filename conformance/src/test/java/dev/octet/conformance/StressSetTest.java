package dev.octet.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.octet.Tensor;
import dev.octet.internal.cli.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Each broken model and each sample file of the stress set, through the command line. */
class StressSetTest {
  private static final String REFUSE = "refuse: ";

  @TempDir Path folder;

  private record Result(int status, String messages) {}

  @TestFactory
  Stream<DynamicTest> givesTheResultsInItsManifest() throws IOException {
    List<List<String>> rows =
        Files.readAllLines(Fixtures.stress("manifest.tsv")).stream()
            .map(line -> List.of(line.split("\t", -1)))
            .filter(row -> row.get(0).equals("B") || row.get(0).equals("C"))
            .toList();
    assertThat(rows).hasSizeGreaterThanOrEqualTo(56);
    return rows.stream().map(row -> dynamicTest(row.get(1), () -> check(row.get(1), row.get(3))));
  }

  private void check(String name, String expected) {
    Path path = Fixtures.stress(name);
    Path model = Fixtures.stress("data/model.onnx");
    Path clean = Fixtures.stress("data/clean.npy");
    Path out = folder.resolve("refused");
    if (name.startsWith("models/")) {
      refused(path, expected, octet("run", path, "--input", clean, "-o", out));
      refused(path, expected, octet("quantize", path, "--data", clean, "-o", out));
    } else if (expected.startsWith(REFUSE)) {
      refused(path, expected, octet("quantize", model, "--data", path, "-o", out));
    } else if (path.equals(model)) {
      Agreement.ROUNDING.check(
          name, Fixtures.arrays(Fixtures.stress("data/expected.npz")), outputs(clean));
    } else if (name.startsWith("data/images/")) {
      Path twin =
          Fixtures.stress(name.replace("images", "images_clean").replaceFirst("\\w+$", "png"));
      assertThat(outputs(path, "--resize", "8x8")).isEqualTo(outputs(twin, "--resize", "8x8"));
    } else {
      assertThat(outputs(path)).isEqualTo(outputs(clean));
      assertThat(quantized(path, "case.onnx"))
          .hasSameBinaryContentAs(quantized(clean, "clean.onnx"));
    }
    assertThat(out).doesNotExist();
  }

  private static void refused(Path path, String expected, Result result) {
    assertThat(result.status()).as(result.messages()).isEqualTo(2);
    assertThat(result.messages()).contains(path.toString()).doesNotContain("Exception", "\tat ");
    for (String phrase : expected.substring(REFUSE.length()).split(", ", -1)) {
      assertThat(result.messages().replace(path.toString(), "")).containsIgnoringCase(phrase);
    }
  }

  private Map<String, Tensor> outputs(Path data, String... options) {
    Path out = folder.resolve("out.npz");
    Stream<Object> command =
        Stream.of("run", Fixtures.stress("data/model.onnx"), "--input", data, "-o", out);
    succeeded(octet(Stream.concat(command, Stream.of(options)).toArray()));
    return Fixtures.arrays(out);
  }

  private Path quantized(Path data, String name) {
    Path out = folder.resolve(name);
    succeeded(
        octet(
            "quantize", Fixtures.stress("data/model.onnx"), "--plain", "--data", data, "-o", out));
    return out;
  }

  private static void succeeded(Result result) {
    assertThat(result.status()).as(result.messages()).isZero();
  }

  private static Result octet(Object... arguments) {
    StringWriter messages = new StringWriter();
    String[] words = Arrays.stream(arguments).map(Object::toString).toArray(String[]::new);
    int status = Main.run(new PrintWriter(new StringWriter()), new PrintWriter(messages), words);
    return new Result(status, messages.toString());
  }
}
