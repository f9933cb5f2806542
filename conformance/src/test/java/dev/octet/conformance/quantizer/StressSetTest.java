package dev.octet.conformance.quantizer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.octet.DataType;
import dev.octet.Model;
import dev.octet.Quantized;
import dev.octet.Quantizer;
import dev.octet.Tensor;
import dev.octet.conformance.Fixtures;
import dev.octet.data.DataReader;
import dev.octet.data.TensorFiles;
import dev.octet.onnx.Onnx;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Valid models in unusual forms quantize in every form, and stay near float. */
class StressSetTest {
  private static final double LEAST_DECIBELS = 20;

  @TestFactory
  Stream<DynamicTest> everyOrdinaryModelQuantizes(@TempDir Path written) {
    List<Path> folders = Fixtures.list(Fixtures.stress("models/ordinary"));
    assertThat(folders).isNotEmpty();
    return Stream.concat(
        folders.stream()
            .map(
                folder ->
                    dynamicTest(folder.getFileName().toString(), () -> check(folder, written))),
        Stream.of(dynamicTest("onnx.checker", () -> OtherTools.assertPassChecker(written))));
  }

  private static void check(Path folder, Path written) {
    Model model = Onnx.read(folder.resolve("model.onnx"));
    Map<String, Tensor> input = TensorFiles.read(folder.resolve("input.npz"));
    Map<String, Tensor> expected = TensorFiles.read(folder.resolve("expected.npz"));
    Path data =
        (folder.endsWith("zero_batch") ? folder.resolveSibling("plain") : folder)
            .resolve("input.npz");
    for (boolean plain : List.of(false, true)) {
      Quantizer quantizer = Quantizer.defaults().withPlain(plain);
      Map<String, Quantized> forms =
          Map.of(
              "qdq", quantizer.quantize(model, DataReader.defaults().samples(model, data)),
              "qoperator",
                  quantizer
                      .withFormat(Quantizer.Format.QOPERATOR)
                      .quantize(model, DataReader.defaults().samples(model, data)),
              "dynamic", quantizer.quantize(model));
      forms.forEach(
          (form, result) -> {
            String name = folder.getFileName() + "-" + form + (plain ? "-plain" : "");
            Onnx.write(result.model(), written.resolve(name + ".onnx"));
            assertThat(result.report().weightShares().keySet())
                .as(name)
                .allMatch(DataType::isInteger);
            // ONNX Runtime's Java API garbles emoji, so it can load that model but not run it.
            if (expected.keySet().stream()
                .allMatch(key -> key.codePoints().allMatch(Character::isBmpCodePoint))) {
              assertThat(OtherTools.run(result.model(), input))
                  .as(name)
                  .containsOnlyKeys(expected.keySet());
            } else {
              OtherTools.open(result.model()).close();
            }
            double decibels =
                OtherTools.decibels(expected, OtherTools.runInOctet(result.model(), input));
            assertThat(decibels).as(name).isGreaterThan(LEAST_DECIBELS);
          });
    }
  }
}
