package dev.octet.internal.quantize;

import static dev.octet.internal.quantize.Written.PLAIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.octet.Calibration;
import dev.octet.DataType;
import dev.octet.Model;
import dev.octet.Quantized;
import dev.octet.Quantizer;
import dev.octet.Quantizer.Format;
import dev.octet.Quantizer.Granularity;
import dev.octet.Quantizer.Mode;
import dev.octet.Tensor;
import dev.octet.internal.Bridge;
import dev.octet.internal.ir.Constant;
import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.Node;
import dev.octet.internal.quantize.calibrate.Fingerprint;
import dev.octet.internal.quantize.encode.Scale;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Faults that users of other quantizers have reported, each with its right result. */
class ReportedFaultsTest {
  private static final Quantizer OPERATORS = PLAIN.withFormat(Format.QOPERATOR);

  private static Net layer(int width) {
    return new Net().input("x", 1, width).weight("w", width, 4).node("MatMul", "y", "x", "w");
  }

  private static Model anyWidth() {
    return new Net().input("x", -1, 1).weight("w", 1, 4).node("MatMul", "y", "x", "w").model("y");
  }

  private static Map<String, Tensor> column(float... values) {
    return Map.of("x", Tensor.ofFloats(values, values.length, 1));
  }

  @Test
  void tinyWeightsLeaveTheBias() {
    Net net = new Net().input("x", 1, 3, 4, 4);
    net.constant("w", net.noise(1e-9, 2, 3, 3, 3))
        .constant("b", NdArray.ofFloats(new float[] {5, -5}, 2));
    net.node("Conv", "y", "x", "w", "b");
    for (Format format : Format.values()) {
      for (DataType type : List.of(DataType.INT8, DataType.UINT8)) {
        for (Granularity granularity : Granularity.values()) {
          Written written =
              Written.of(
                  PLAIN.withFormat(format).withWeights(type).withGranularity(granularity),
                  net,
                  "y");
          assertThat(written.run(net.samples(1).get(0), "y"))
              .containsExactly(new float[] {5, 5, 5, 5, -5, -5, -5, -5}, within(0.03f));
        }
      }
    }
  }

  @Test
  void aBiasNearTheEdgeOfInt32LeavesRoomForTheProducts() {
    float[] ones = new float[256];
    Arrays.fill(ones, 1);
    for (int depth : new int[] {16, 256}) {
      Net net = new Net().input("x", 1, depth).constant("w", NdArray.ofFloats(ones, depth, 1));
      net.constant("b", NdArray.ofFloats(new float[] {66_300}, 1)).node("Gemm", "y", "x", "w", "b");
      Map<String, Tensor> sample =
          Map.of("x", Tensor.ofFloats(Arrays.copyOf(ones, depth), 1, depth));
      Written written = new Written(OPERATORS.quantize(net.model("y"), List.of(sample)));
      assertThat(written.run(sample, "y")[0]).isCloseTo(66_300f + depth, within(140f));
    }
  }

  @Test
  void aBiasIsCutBeforeAScaleIsWidened() {
    float[] ones = new float[48];
    Arrays.fill(ones, 1);
    // In steps of 1/255 by 1/127 this bias is 358,000 below the edge; the products reach 1,554,480.
    Net net = new Net().input("x", 1, 48).constant("w", NdArray.ofFloats(ones, 48, 1));
    net.constant("b", NdArray.ofFloats(new float[] {66_300}, 1)).node("Gemm", "y", "x", "w", "b");
    Map<String, Tensor> sample = Map.of("x", Tensor.ofFloats(ones, 1, 48));
    Written written = new Written(PLAIN.quantize(net.model("y"), List.of(sample)));
    assertThat(written.constant(written.dequantizer("y", 1).input(1)).floats())
        .containsExactly(1f / 127);
    assertThat(written.constant(written.dequantizer("y", 2).input(0)).ints())
        .containsExactly(Integer.MAX_VALUE - 48 * 127 * 255);
  }

  @Test
  void tinyComputedOperandsLeaveTheBias() {
    for (String type : List.of("Gemm", "Conv")) {
      int[] shape = type.equals("Gemm") ? new int[] {2, 2} : new int[] {2, 2, 1, 1};
      Net net = new Net().input("x", shape).scalar("tiny", 1e-5);
      net.constant("b", NdArray.ofFloats(new float[] {5, -5}, 2));
      net.node("Mul", "small", "x", "tiny").node(type, "y", "small", "small", "b");
      for (Format format : Format.values()) {
        assertThat(Written.of(PLAIN.withFormat(format), net, "y").run(net.samples(1).get(0), "y"))
            .containsExactly(new float[] {5, -5, 5, -5}, within(0.05f));
      }
    }
  }

  @Test
  void aSharedBiasIsQuantizedForEachLayer() {
    Net net = new Net().input("x", 1, 3, 6, 6).weight("w", 8, 3, 3, 3).weight("b", 8);
    net.constant("v", net.noise(0.02, 8, 8, 1, 1))
        .node("Conv", "c", "x", "w", "b")
        .node("Conv", "y", "c", "v", "b");
    Written written = Written.of(OPERATORS, net, "y");
    assertThat(written.node("c").input(8)).isNotEqualTo(written.node("y").input(8));
    assertThat(written.worstDecibels()).isGreaterThan(30);
  }

  @Test
  void aSharedWeightIsScaledAlongEachUsesAxis() {
    Net net = new Net().input("x", 2, 16).weight("w", 16, 24).node("MatMul", "h", "x", "w");
    net.node(Node.of("Gemm", "y", "h", "w").with("transB", 1));
    Written written = Written.of(PLAIN, net, "y");
    assertThat(written.constant(written.dequantizer("h", 1).input(1)).count()).isEqualTo(24);
    assertThat(written.constant(written.dequantizer("y", 1).input(1)).count()).isEqualTo(16);
    assertThat(written.worstDecibels()).isGreaterThan(30);
    assertThat(Written.of(PLAIN.withMode(Mode.DYNAMIC), net, "y").worstDecibels())
        .isGreaterThan(30);
  }

  @Test
  void weightsInConstantNodesAndBehindCastsAreStoredAsInt8() {
    Net net = new Net().input("x", 1, 32);
    NdArray half = Bridge.array(Bridge.tensor(net.noise(0.2, 32, 32)).cast(DataType.FLOAT16));
    net.node(Node.of("Constant", "k").with("value", net.noise(0.2, 32, 32))).constant("half", half);
    net.node(Node.of("Cast", "w", "half").with("to", 1))
        .node("MatMul", "h", "x", "k")
        .node("MatMul", "y", "h", "w");
    Written written = Written.of(PLAIN, net, "y");
    assertThat(written.types()).doesNotContain("Constant", "Cast");
    assertThat(written.report().weightShares()).containsOnlyKeys(DataType.INT8);
    assertThat(written.report().weightBytesAfter())
        .isLessThan(written.report().weightBytesBefore() / 2);
  }

  @Test
  void perChannelScalesRaiseAnOldOpset() {
    Net net = Net.classifier();
    Written written = new Written(PLAIN.quantize(net.model(9, "y"), net.samples(4)));
    assertThat(written.result().model().opset()).isEqualTo(13);
    assertThat(written.worstDecibels()).isGreaterThan(30);
  }

  @Test
  void madeUpNamesAvoidThoseThatAreTaken() {
    Net net =
        new Net()
            .input("x", 1, 8)
            .weight("w", 8, 8)
            .weight("w_scale", 8)
            .weight("w_quantized", 8, 8);
    net.node("Gemm", "x_quantized", "x", "w", "w_scale")
        .node("MatMul", "x_scale", "x_quantized", "w_quantized");
    Written written = Written.of(PLAIN, net, "x_scale");
    List<String> names = new ArrayList<>(written.graph().initializers().keySet());
    written.graph().nodes().forEach(node -> names.addAll(node.outputs()));
    assertThat(names).doesNotHaveDuplicates();
    assertThat(written.graph().nodes()).extracting(Node::name).doesNotHaveDuplicates();
    assertThat(written.worstDecibels()).isGreaterThan(30);
  }

  @Test
  void anOutputThatAlsoFeedsReluKeepsItsNegatives() {
    for (Format format : Format.values()) {
      Written written = Written.of(PLAIN.withFormat(format), Net.classifier(), "y", "conv");
      assertThat(written.range("conv").low()).isLessThan(-1);
      assertThat(written.worstDecibels()).isGreaterThan(30);
    }
  }

  private static Net scores() {
    return new Net().input("x", 4, 4).weight("w", 4, 4).node("MatMul", "s", "x", "w");
  }

  private static List<Quantizer> staticRecipes() {
    return List.of(
        PLAIN,
        PLAIN.withPlain(false),
        OPERATORS,
        PLAIN.withInt8Only(true),
        OPERATORS.withInt8Only(true));
  }

  @Test
  void aStoredMaskStillMasks() {
    for (double depth : new double[] {-1e4, -Float.MAX_VALUE, Double.NEGATIVE_INFINITY}) {
      Net net =
          scores().constant("mask", NdArray.of(DataType.FLOAT32, Shape.of(4), 0, 0, 0, depth));
      net.node("Add", "m", "s", "mask").node("Softmax", "y", "m");
      for (Quantizer quantizer : staticRecipes()) {
        Written written = Written.of(quantizer, net, "y");
        assertThat(written.run(net.samples(1).get(0), "y")[3]).isLessThan(1e-6f);
        assertThat(written.worstDecibels()).isGreaterThan(25);
      }
    }
  }

  @Test
  void aMaskStillMasksIfNoSampleWasPadded() {
    Net computed = scores().input("keep", 4).scalar("one", 1).scalar("lowest", -Float.MAX_VALUE);
    computed.node("Sub", "drop", "one", "keep").node("Mul", "mask", "drop", "lowest");
    assertMasks(computed, "keep", new float[] {1, 1, 1, 1}, new float[] {1, 1, 1, 0});
    assertMasks(scores().input("mask", 4), "mask", new float[4], new float[] {0, 0, 0, -1e4f});
  }

  private static void assertMasks(Net net, String input, float[] open, float[] padded) {
    net.node("Add", "m", "s", "mask").node("Softmax", "y", "m");
    Tensor x = Bridge.tensor(net.noise(1, 4, 4));
    for (Quantizer quantizer : staticRecipes()) {
      Written written =
          new Written(
              quantizer.quantize(
                  net.model("y"), List.of(Map.of("x", x, input, Tensor.ofFloats(open, 4)))));
      float[] row = written.run(Map.of("x", x, input, Tensor.ofFloats(padded, 4)), "y");
      assertThat(row[3]).isLessThan(1e-6f);
      assertThat(row[0] + row[1] + row[2]).isCloseTo(1, within(0.02f));
    }
  }

  @Test
  void aSampleThatIsNotFiniteIsNamed() {
    assertThatThrownBy(() -> PLAIN.quantize(anyWidth(), List.of(column(1), column(2, Float.NaN))))
        .hasMessageContainingAll("sample 1", "'x'", "NaN");
    assertThatThrownBy(() -> PLAIN.quantize(anyWidth(), List.of(column(Float.NEGATIVE_INFINITY))))
        .hasMessageContainingAll("sample 0", "infinity");
  }

  @Test
  void aTensorOfZerosGetsScaleOneAndAWarning() {
    Written written = new Written(PLAIN.quantize(anyWidth(), List.of(column(0, 0))));
    assertThat(written.range("x").scale()).isEqualTo(1);
    assertThat(written.report().warnings())
        .anyMatch(warning -> warning.startsWith("'x' is zero in every sample"));
  }

  @Test
  void samplesOfDifferentShapesCountAsTheirPooledValues() {
    float[] all = new Net().noise(1, 3000).floats();
    all[2999] = 9;
    List<Map<String, Tensor>> pieces =
        List.of(
            column(Arrays.copyOf(all, 7)),
            column(Arrays.copyOfRange(all, 7, 500)),
            column(Arrays.copyOfRange(all, 500, 3000)));
    for (Calibration method :
        List.of(
            Calibration.percentile(99),
            Calibration.entropy(),
            Calibration.mse(),
            Calibration.distribution())) {
      Quantizer quantizer = PLAIN.withCalibration(method);
      assertThat(new Written(quantizer.quantize(anyWidth(), pieces)).range("x"))
          .isEqualTo(new Written(quantizer.quantize(anyWidth(), List.of(column(all)))).range("x"));
    }
  }

  @Test
  void entropyClipsAnOutlier() {
    float[] values = new Net().noise(1, 32_001).floats();
    values[0] = 100;
    Quantized result =
        PLAIN.withCalibration(Calibration.entropy()).quantize(anyWidth(), List.of(column(values)));
    assertThat(new Written(result).range("x").high()).isBetween(3f, 15f);
  }

  @Test
  void anEarlyMaximumIsNotForgotten() {
    Iterator<Map<String, Tensor>> once =
        Stream.of(100f, 1f, 1f, 1f, 1f).map(value -> column(value)).iterator();
    assertThat(new Written(PLAIN.quantize(anyWidth(), () -> once)).range("x").scale())
        .isEqualTo(100f / 255);
  }

  @Test
  void misspellingsGetTheNearestName() {
    assertThatThrownBy(() -> PLAIN.withOption("granularty", "per-tensor"))
        .hasMessageContaining("did you mean 'granularity'");
    assertThatThrownBy(() -> PLAIN.withOption("calibration", "entrpy"))
        .hasMessageContaining("did you mean 'entropy'");
    assertThatThrownBy(() -> Written.of(PLAIN.withExclude(List.of("cnv")), Net.classifier(), "y"))
        .hasMessageContainingAll("matches no node", "did you mean 'conv'");
    assertThatThrownBy(() -> Written.of(PLAIN.withOpTypes(List.of("gem")), Net.classifier(), "y"))
        .hasMessageContaining("did you mean 'Gemm'");
  }

  @Test
  void quantizingTwiceGivesTheSameAndLeavesTheInputAlone() {
    Net net = Net.classifier();
    Model model = net.model("y");
    List<Map<String, Tensor>> samples = net.samples(3);
    String before = Fingerprint.of(Bridge.definition(model));
    Quantizer quantizer = Quantizer.defaults();
    assertThat(new Written(quantizer.quantize(model, samples)).contents())
        .isEqualTo(new Written(quantizer.quantize(model, samples)).contents());
    assertThat(Fingerprint.of(Bridge.definition(model))).isEqualTo(before);
  }

  @Test
  void bothBranchesOfAnIfAreQuantizedWithOneWeight() {
    Graph yes = new Net().node("MatMul", "yes", "x", "w").graph("yes");
    Graph no = new Net().node("Neg", "minus", "x").node("MatMul", "no", "minus", "w").graph("no");
    Net net = new Net().input("x", 4, 16).input("flag", DataType.BOOL).weight("w", 16, 16);
    net.node(Node.of("If", "y", "flag").with("then_branch", yes).with("else_branch", no));
    for (Quantizer quantizer : List.of(PLAIN, OPERATORS, PLAIN.withMode(Mode.DYNAMIC))) {
      Written written = Written.of(quantizer, net, "y");
      assertThat(written.report().multiplyAddShares()).containsOnlyKeys(DataType.INT8);
      assertThat(written.graph().initializers().values())
          .filteredOn(constant -> constant.shape().count() == 256)
          .extracting(Constant::type)
          .containsExactly(DataType.INT8);
      assertThat(written.worstDecibels()).isGreaterThan(30);
    }
    assertThat(Written.of(PLAIN, net, "y").report().warnings())
        .anyMatch(line -> line.contains("no sample took"));
  }

  @Test
  void everyFloat8QuantizeFollowsAMin() {
    Written written =
        Written.of(PLAIN.withActivations(DataType.FLOAT8E4M3FN), Net.classifier(), "y");
    assertThat(written.graph().nodes())
        .filteredOn(node -> node.is("QuantizeLinear"))
        .isNotEmpty()
        .allSatisfy(
            node -> {
              Node bound = written.producer(node.input(0));
              assertThat(bound.type()).isEqualTo("Min");
              assertThat(written.constant(bound.input(1)).floats()[0])
                  .isEqualTo(448 * written.constant(node.input(1)).floats()[0]);
            });
  }

  @Test
  void fourProductsOf255By127DoNotSaturate() {
    Net net = layer(4).constant("w", NdArray.ofFloats(new float[] {127, 127, 127, 127}, 4, 1));
    Written written = new Written(PLAIN.quantize(net.model("y")));
    assertThat(
            written.run(Map.of("x", Tensor.ofFloats(new float[] {255, 255, 255, 255}, 1, 4)), "y"))
        .containsExactly(129_540);
  }

  @Test
  void tiesGoToEven() {
    NdArray values = NdArray.ofFloats(new float[] {0.25f, 0.75f, 1.25f, -0.25f}, 4);
    assertThat(new Scale(DataType.INT8, 0.5f, 1).quantize(values).toIntArray())
        .containsExactly(1, 3, 3, 1);
  }
}
