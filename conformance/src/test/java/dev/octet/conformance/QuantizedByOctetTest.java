package dev.octet.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import dev.octet.Model;
import dev.octet.Quantizer;
import dev.octet.Session;
import dev.octet.SessionStep;
import dev.octet.Tensor;
import dev.octet.data.DataReader;
import dev.octet.data.Labels;
import dev.octet.data.Preprocessing;
import dev.octet.data.Samples;
import dev.octet.internal.Bridge;
import dev.octet.onnx.Onnx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real CNNs through Octet's plain recipe: small, accurate, all in integers, and the same bits. */
class QuantizedByOctetTest {
  private static final DataReader PHOTOS =
      DataReader.defaults().withPreprocessing(Preprocessing.imagenet());
  private static final int COMPARED_IMAGES = 8;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"resnet18, true", "resnet50, true", "mobilenetv2, false"})
  void plainQuantizationKeepsItsPromises(String name, boolean trained)
      throws IOException, OrtException {
    Path original = Fixtures.model(name).resolve("model.onnx");
    Model model = Onnx.read(original);
    Samples calibration = PHOTOS.samples(model, Fixtures.data("imagenet/calibration"));
    Samples evaluation = PHOTOS.samples(model, Fixtures.data("imagenet/evaluation"));
    Path file = folder.resolve(name + ".int8.onnx");
    Onnx.write(Quantizer.defaults().withPlain(true).quantize(model, calibration).model(), file);

    double share = (double) Files.size(file) / Files.size(original);
    System.out.printf(Locale.ROOT, "%s: %.1f%% of the original size%n", name, 100 * share);
    assertThat(share).isLessThan(0.3);
    try (OrtSession atDefaults = OrtEnvironment.getEnvironment().createSession(file.toString())) {
      assertThat(atDefaults.getOutputNames()).containsExactly("logits");
    }
    assertProductsRunInIntegers(model, Onnx.read(file));
    List<Map<String, Tensor>> compared = new ArrayList<>();
    evaluation.limit(COMPARED_IMAGES).forEach(compared::add);
    Agreement.BITS.check(file, compared);
    if (trained) {
      double before = topOne(model, evaluation);
      double after = topOne(Onnx.read(file), evaluation);
      System.out.printf(
          Locale.ROOT, "%s: top-1 %.2f%% in float, %.2f%% in int8%n", name, before, after);
      assertThat(before).isGreaterThan(60);
      assertThat(after).isGreaterThanOrEqualTo(before - 1.5);
    }
  }

  private static void assertProductsRunInIntegers(Model original, Model quantized) {
    long layers =
        Bridge.definition(original).graph().nodes().stream()
            .filter(node -> node.is("Conv") || node.is("Gemm"))
            .count();
    try (Session session = Session.open(quantized)) {
      assertThat(session.steps())
          .filteredOn(step -> step.operator().matches(".*(Conv|Gemm|MatMul).*"))
          .hasSize((int) layers)
          .allMatch(SessionStep::isInteger);
    }
  }

  private static double topOne(Model model, Samples samples) {
    int[] labels = Labels.read(Fixtures.data("imagenet/labels.txt"), samples);
    int seen = 0;
    int correct = 0;
    try (Session session = Session.open(model)) {
      for (Map<String, Tensor> sample : samples) {
        float[] logits = Objects.requireNonNull(session.run(sample).get("logits")).toFloatArray();
        int label = labels[seen++];
        correct +=
            IntStream.range(0, logits.length).allMatch(i -> logits[i] <= logits[label]) ? 1 : 0;
      }
    }
    return 100.0 * correct / seen;
  }
}
