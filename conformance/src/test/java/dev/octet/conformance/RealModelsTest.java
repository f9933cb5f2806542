package dev.octet.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.Session;
import dev.octet.Tensor;
import dev.octet.onnx.Onnx;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The models that {@code reference/export_models.py} writes, each at several shapes. */
class RealModelsTest {
  private static final int DECODING_STEPS = 20;

  static Stream<String> quantizedByOnnxRuntime() {
    List<String> names =
        new ArrayList<>(List.of("minilm-int8", "distilbert-sst2-int8", "bert-base-int8"));
    for (String network : List.of("resnet50", "mobilenetv2")) {
      for (String format : List.of("qdq", "qoperator")) {
        Stream.of("u8s8", "u8u8", "s8s8")
            .forEach(types -> names.add(network + "-" + format + "-" + types));
      }
    }
    return names.stream();
  }

  @ParameterizedTest
  @MethodSource("quantizedByOnnxRuntime")
  void quantizedModelsGiveTheSameBits(String name) {
    check(name, Agreement.BITS);
  }

  @ParameterizedTest
  @CsvSource({
    "resnet18, BITS",
    "resnet50, BITS",
    "mobilenetv2, BITS",
    "minilm, BITS",
    "distilbert-sst2, BITS",
    "bert-base, BITS",
    "bert-multilingual, BITS",
    "vit-b16, BITS",
    "whisper-tiny-encoder, BITS",
    "paddle-det, BITS",
    "paddle-rec, ROUNDING",
    "paddle-cls, BITS"
  })
  void floatModelsAgree(String name, Agreement agreement) {
    check(name, agreement);
  }

  private static void check(String name, Agreement agreement) {
    Path folder = Fixtures.model(name);
    List<Path> inputs = Fixtures.list(folder.resolve("inputs"));
    assertThat(inputs).hasSizeGreaterThan(1);
    agreement.check(folder.resolve("model.onnx"), inputs.stream().map(Fixtures::arrays).toList());
  }

  /** Each engine is fed its own tokens and its own cache, so errors would add up. */
  @ParameterizedTest
  @CsvSource({"1x7, FUSED", "2x4, FUSED", "1x7, LITERAL"})
  void distilgpt2DecodesWithItsCache(String prompt, Profile profile) {
    Path folder = Fixtures.model("distilgpt2");
    Path file = folder.resolve("model.onnx");
    Map<String, Tensor> theirs = Fixtures.arrays(folder.resolve("inputs/" + prompt + ".npz"));
    Map<String, Tensor> ours = theirs;
    try (Oracle oracle = Oracle.open(file, profile);
        Session session = Session.open(Onnx.read(file), profile.options())) {
      for (int step = 0; step <= DECODING_STEPS; step++) {
        Map<String, Tensor> expected = oracle.run(theirs);
        Map<String, Tensor> actual = session.run(ours);
        (profile == Profile.LITERAL ? Agreement.BITS : Agreement.ROUNDING)
            .check("distilgpt2, " + profile + ", step " + step, expected, actual);
        theirs = nextStep(expected);
        ours = nextStep(actual);
        assertThat(ours.get("input_ids")).isEqualTo(theirs.get("input_ids"));
      }
    }
  }

  private static Map<String, Tensor> nextStep(Map<String, Tensor> outputs) {
    Map<String, Tensor> inputs = new LinkedHashMap<>();
    outputs.forEach((name, value) -> inputs.put(name.replace("present", "past_key_values"), value));
    long[] tokens = likeliest(Objects.requireNonNull(inputs.remove("logits")));
    long seen = inputs.values().iterator().next().shape()[2];
    long[] positions = LongStream.generate(() -> seen).limit(tokens.length).toArray();
    long[] mask = LongStream.generate(() -> 1).limit(tokens.length * (seen + 1)).toArray();
    inputs.put("input_ids", Tensor.ofLongs(tokens, tokens.length, 1));
    inputs.put("position_ids", Tensor.ofLongs(positions, tokens.length, 1));
    inputs.put("attention_mask", Tensor.ofLongs(mask, tokens.length, seen + 1));
    return inputs;
  }

  private static long[] likeliest(Tensor logits) {
    float[] scores = logits.toFloatArray();
    int vocabulary = (int) logits.shape()[2];
    long[] tokens = new long[(int) logits.shape()[0]];
    for (int row = 0; row < tokens.length; row++) {
      int last = (row + 1) * (scores.length / tokens.length) - vocabulary;
      tokens[row] =
          IntStream.range(0, vocabulary)
              .reduce(
                  0, (best, token) -> scores[last + token] > scores[last + best] ? token : best);
    }
    return tokens;
  }
}
