package dev.octet.conformance;

import static dev.octet.DataType.FLOAT32;
import static dev.octet.DataType.INT32;
import static dev.octet.DataType.INT8;
import static dev.octet.DataType.UINT8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.onnxruntime.OrtSession.SessionOptions.OptLevel;
import dev.octet.Match;
import dev.octet.OctetException;
import dev.octet.SessionOptions;
import dev.octet.Tensor;
import dev.octet.internal.Bridge;
import dev.octet.internal.conformance.generate.Family;
import dev.octet.internal.conformance.oracle.NativeSession;
import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.Node;
import dev.octet.internal.tensor.NdArray;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OracleTest {
  private static final int DEPTH = 64;

  @ParameterizedTest
  @EnumSource
  void worstCaseProductsAreExactOnAnyCpu(Profile profile) {
    Case sample =
        Models.of(
            Models.filled(UINT8, 255, 2, DEPTH),
            Map.of("w", Models.filled(INT8, 127, DEPTH, 8)),
            INT32,
            Node.of("MatMulInteger", "y", "x", "w"));

    assertThat(Models.inOracle(sample, profile).toIntArray()).containsOnly(255 * 127 * DEPTH);
  }

  @Test
  void aProductThatTheOptimizerMakesIsExactToo() {
    Case sample =
        Models.of(
            Models.filled(INT8, 127, DEPTH, 8),
            Map.of(
                "a",
                Models.filled(UINT8, 255, 2, DEPTH),
                "one",
                NdArray.scalar(FLOAT32, 1),
                "u",
                NdArray.scalar(UINT8, 0),
                "s",
                NdArray.scalar(INT8, 0)),
            FLOAT32,
            Node.of("DequantizeLinear", "left", "a", "one", "u"),
            Node.of("DequantizeLinear", "right", "x", "one", "s"),
            Node.of("MatMul", "y", "left", "right"));

    assertThat(Models.inOracle(sample, Profile.FUSED).toIntArray()).containsOnly(255 * 127 * DEPTH);
  }

  @Test
  void movingWeightsGivesWhatOnnxRuntimesOwnSettingGives() {
    List<Case> unsigned =
        LongStream.range(0, 25)
            .mapToObj(seed -> Family.named("qdq-graph").generate(seed).value())
            .filter(sample -> !quantizesToInt8(Bridge.definition(sample.model()).graph()))
            .toList();
    assertThat(unsigned).hasSizeGreaterThan(10);

    for (Case sample : unsigned) {
      NativeSession.Source source = NativeSession.Source.of(sample.model());
      List<String> setting = List.of("session.x64quantprecision");
      try (Oracle oracle = Oracle.open(sample.model(), Profile.FUSED);
          NativeSession own = NativeSession.open(source, OptLevel.EXTENDED_OPT, setting, null)) {
        assertThat(oracle.run(sample.inputs()))
            .as("%s", sample)
            .isEqualTo(own.run(sample.inputs()));
      }
    }
  }

  private static boolean quantizesToInt8(Graph graph) {
    return graph.nodes().stream()
        .filter(node -> node.is("QuantizeLinear"))
        .anyMatch(
            node -> Objects.requireNonNull(graph.initializers().get(node.input(2))).type() == INT8);
  }

  @Test
  void theProbedOrderOfSumsIsTheOnlyOneThatMatches() {
    float[] scores = new float[40 * 100];
    Random random = new Random(1);
    IntStream.range(0, scores.length).forEach(i -> scores[i] = (float) random.nextGaussian());
    Case sample =
        Models.of(
            NdArray.ofFloats(scores, 40, 100), Map.of(), FLOAT32, Node.of("Softmax", "y", "x"));
    Tensor expected = Models.inOracle(sample, Profile.FUSED);

    assertThat(Match.values())
        .filteredOn(
            match ->
                Models.inOctet(sample, SessionOptions.defaults().withMatch(match)).equals(expected))
        .containsExactly(Oracle.match());
  }

  @Test
  void aModelThatOnnxRuntimeRefusesIsAnErrorAndNotAPass() {
    Case sample =
        Models.of(Models.filled(FLOAT32, 1, 2), Map.of(), FLOAT32, Node.of("Nonesuch", "y", "x"));

    assertThatThrownBy(() -> Conformance.assertSameBits(sample))
        .isInstanceOf(OctetException.class)
        .hasMessageContainingAll("ONNX Runtime refuses", "Nonesuch");
  }
}
