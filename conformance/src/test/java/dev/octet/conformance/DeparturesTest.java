package dev.octet.conformance;

import static dev.octet.DataType.FLOAT32;
import static dev.octet.DataType.FLOAT8E4M3FN;
import static dev.octet.DataType.INT32;
import static dev.octet.DataType.INT8;
import static dev.octet.DataType.UINT8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.Model;
import dev.octet.internal.Bridge;
import dev.octet.internal.ir.Domains;
import dev.octet.internal.ir.ModelDef;
import dev.octet.internal.ir.Node;
import dev.octet.internal.ir.ValueInfo;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each case in which Octet gives the specification's result and ONNX Runtime does not. Both sides
 * are asserted, so a departure that ONNX Runtime mends is noticed.
 */
class DeparturesTest {
  private static final NdArray ONE = NdArray.scalar(FLOAT32, 1);
  private static final NdArray ZERO = NdArray.scalar(UINT8, 0);

  private static void assertDeparts(Case sample, double specified, double onnxRuntime) {
    for (Profile profile : Profile.values()) {
      assertThat(Models.inOctet(sample, profile.options()).toDoubleArray()).containsOnly(specified);
    }
    assertThat(Models.inPlainOnnxRuntime(sample).toDoubleArray()).containsOnly(onnxRuntime);
  }

  private static Node microsoft(String type, String... inputs) {
    return Node.of(type, "y", inputs).withDomain(Domains.MICROSOFT);
  }

  @Test
  void pairsOfProductsDoNotSaturate() {
    Case sample =
        Models.of(
            Models.filled(UINT8, 255, 4, 64),
            Map.of("w", Models.filled(INT8, 127, 64, 16)),
            INT32,
            Node.of("MatMulInteger", "y", "x", "w"));

    assertDeparts(sample, 2_072_640, Oracle.saturates() ? 1_048_544 : 2_072_640);
  }

  @Test
  void blockedQuantizationSaturatesUpwards() {
    Case sample =
        Models.of(
            Models.filled(FLOAT32, 3e9, 4, 2),
            Map.of("s", Models.filled(FLOAT32, 1, 2, 2), "z", Models.filled(UINT8, 0, 2, 2)),
            UINT8,
            Node.of("QuantizeLinear", "y", "x", "s", "z").with("axis", 0).with("block_size", 2));

    assertDeparts(sample, 255, 0);
  }

  @Test
  void float8OverflowWithoutSaturationIsNan() {
    Case sample =
        Models.of(
            Models.filled(FLOAT32, 490, 2),
            Map.of("s", ONE, "z", NdArray.scalar(FLOAT8E4M3FN, 0)),
            FLOAT32,
            Node.of("QuantizeLinear", "q", "x", "s", "z").with("saturate", 0),
            Node.of("Cast", "y", "q").with("to", FLOAT32.code()));

    assertDeparts(sample, Double.NaN, 448);
  }

  @ParameterizedTest
  @ValueSource(strings = {"QLinearAdd", "QLinearMul"})
  void resultsBeyondInt32SaturateUpwards(String operator) {
    Case sample =
        Models.of(
            Models.filled(UINT8, 200, 32),
            Map.of("s", ONE, "z", ZERO, "tiny", NdArray.scalar(FLOAT32, 1e-8)),
            UINT8,
            microsoft(operator, "x", "s", "z", "x", "s", "z", "tiny", "z"));

    assertDeparts(sample, 255, 0);
  }

  @Test
  void softmaxOfOneElementIsOne() {
    Case sample =
        Models.of(
            Models.filled(UINT8, 9, 3, 1),
            Map.of("s", ONE, "z", ZERO, "step", NdArray.scalar(FLOAT32, 1 / 256.0)),
            UINT8,
            microsoft("QLinearSoftmax", "x", "s", "z", "step", "z")
                .with("axis", -1)
                .with("opset", 13));

    assertDeparts(sample, 255, 0);
  }

  private static void assertDepartsWhenFused(Case sample, double specified, double onnxRuntime) {
    assertThat(Models.inOctet(sample, Profile.FUSED.options()).toDoubleArray())
        .containsOnly(specified);
    assertThat(Models.inOracle(sample, Profile.LITERAL).toDoubleArray()).containsOnly(specified);
    assertThat(Models.inOracle(sample, Profile.FUSED).toDoubleArray()).containsOnly(onnxRuntime);
  }

  @Test
  void theScaleOfAGemmsBiasCounts() {
    Case sample =
        Models.of(
            Models.filled(UINT8, 1, 1, 1),
            Map.of(
                "s",
                ONE,
                "z",
                ZERO,
                "w",
                Models.filled(UINT8, 1, 1, 1),
                "c",
                Models.filled(INT32, 10, 1),
                "two",
                NdArray.scalar(FLOAT32, 2)),
            UINT8,
            Node.of("DequantizeLinear", "a", "x", "s", "z"),
            Node.of("DequantizeLinear", "b", "w", "s", "z"),
            Node.of("DequantizeLinear", "bias", "c", "two"),
            Node.of("Gemm", "sum", "a", "b", "bias"),
            Node.of("QuantizeLinear", "y", "sum", "s", "z"));

    assertDepartsWhenFused(sample, 21, 11);
  }

  @Test
  void anOutputIsNotRoundedByAQuantizationAfterIt() {
    Case sample =
        Models.of(
            Models.filled(FLOAT32, 0.25, 2, 2),
            Map.of("s", ONE, "z", ZERO),
            FLOAT32,
            Node.of("Abs", "a", "x"),
            Node.of("Transpose", "t", "a").with("perm", new int[] {1, 0}),
            Node.of("QuantizeLinear", "q", "t", "s", "z"),
            Node.of("DequantizeLinear", "d", "q", "s", "z"),
            Node.of("Neg", "y", "d"));
    ModelDef model = Bridge.definition(sample.model());
    List<ValueInfo> outputs =
        Stream.of("a", "y").map(name -> ValueInfo.of(name, FLOAT32, Shape.UNKNOWN)).toList();
    Model both = Bridge.model(model.withGraph(model.graph().withOutputs(outputs)));

    assertDepartsWhenFused(Case.of("both", both, sample.inputs()), 0.25, 0);
  }

  @Test
  void anInt8ImageDoesNotSaturateInConvInteger() {
    Case sample =
        Models.of(
            Models.filled(INT8, 127, 1, 2, 4, 4),
            Map.of("w", Models.filled(UINT8, 255, 4, 2, 1, 1)),
            INT32,
            Node.of("ConvInteger", "y", "x", "w"));

    assertDeparts(sample, 64_770, Oracle.saturates() ? Short.MAX_VALUE : 64_770);
  }
}
