package dev.octet.internal.quantize;

import static dev.octet.internal.quantize.Written.PLAIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.octet.Calibration;
import dev.octet.DataType;
import dev.octet.Model;
import dev.octet.Quantized;
import dev.octet.Quantizer;
import dev.octet.Quantizer.Format;
import dev.octet.Quantizer.Granularity;
import dev.octet.Quantizer.Recovery;
import dev.octet.Session;
import dev.octet.SessionOptions;
import dev.octet.Tensor;
import dev.octet.internal.tensor.NdArray;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Accuracy recovery is on by default, so it must keep every promise that the plain recipe keeps.
 */
class DefaultsTest {
  private static final Quantizer DEFAULTS = PLAIN.withPlain(false);

  /** Three Gemm or Conv layers from x to y, of which the second is named "middle". */
  private static Net threeLayers(String layer, String activation) {
    boolean convolves = layer.equals("Conv");
    Net net = new Net().input("x", convolves ? new int[] {1, 16, 2, 2} : new int[] {1, 16});
    for (String name : List.of("u", "v", "w")) {
      net.weight(name, convolves ? new int[] {16, 16, 1, 1} : new int[] {16, 16});
      net.weight(name + "b", 16);
    }
    return net.node(layer, "first", "x", "u", "ub")
        .node(activation, "a", "first")
        .node(layer, "middle", "a", "v", "vb")
        .node(activation, "b", "middle")
        .node(layer, "y", "b", "w", "wb");
  }

  private static List<float[]> outputs(Model model, List<Map<String, Tensor>> inputs) {
    try (Session session = Session.open(model, SessionOptions.defaults().withThreads(1))) {
      return inputs.stream()
          .map(input -> Objects.requireNonNull(session.run(input).get("y")).toFloatArray())
          .toList();
    }
  }

  private static double squaredError(Model real, Quantized result, List<Map<String, Tensor>> on) {
    List<float[]> expected = outputs(real, on);
    List<float[]> actual = outputs(result.model(), on);
    double sum = 0;
    for (int sample = 0; sample < on.size(); sample++) {
      for (int i = 0; i < expected.get(sample).length; i++) {
        sum += Math.pow(expected.get(sample)[i] - actual.get(sample)[i], 2);
      }
    }
    return sum;
  }

  @ParameterizedTest
  @CsvSource({"Gemm, Relu", "Gemm, Tanh", "Conv, Relu", "Conv, HardSwish"})
  void fewSamplesDoNotMakeItWorseThanPlainOnOtherInputs(String layer, String activation) {
    for (int count : new int[] {1, 4, 16}) {
      Net net = threeLayers(layer, activation);
      Model model = net.model("y");
      List<Map<String, Tensor>> unseen = net.samples(40);
      List<Map<String, Tensor>> samples = net.samples(count);
      assertThat(squaredError(model, DEFAULTS.quantize(model, samples), unseen))
          .as("%s samples", count)
          .isLessThan(1.5 * squaredError(model, PLAIN.quantize(model, samples), unseen));
    }
  }

  @Test
  void aNamedMethodGivesTheInputItsRangeUnlessSmoothingIsNamedToo() {
    Net net = new Net().input("x", 64, 4);
    net.constant("w", NdArray.ofFloats(new float[] {0.01f, 1, 1, 1}, 4, 1));
    Model model = net.node("MatMul", "y", "x", "w").model("y");
    float[] values = new float[256];
    for (int i = 0; i < values.length; i++) {
      values[i] = i / 4 % 2 * (i % 4 == 0 ? 100 : 1);
    }
    List<Map<String, Tensor>> samples = List.of(Map.of("x", Tensor.ofFloats(values, 64, 4)));
    Quantizer named = DEFAULTS.withCalibration(Calibration.minMax());

    assertThat(new Written(named.quantize(model, samples)).range("x").scale())
        .isEqualTo(100f / 255);
    for (Quantizer smoothing : List.of(DEFAULTS, named.withRecovery(Recovery.SMOOTH, true))) {
      assertThat(smoothing.quantize(model, samples).report().recovery())
          .anyMatch(line -> line.startsWith("smooth:"));
    }
  }

  @ParameterizedTest
  @CsvSource({"Gemm, Relu", "Conv, Relu", "Conv, Identity"})
  void anExcludedLayerBetweenQuantizedOnesRunsInFloat(String layer, String activation) {
    for (Quantizer quantizer : List.of(DEFAULTS, PLAIN, PLAIN.withFormat(Format.QOPERATOR))) {
      Written written =
          Written.of(quantizer.withExclude(List.of("middle")), threeLayers(layer, activation), "y");
      try (Session session = Session.open(written.result().model())) {
        assertThat(session.steps())
            .filteredOn(step -> step.name().equals("middle"))
            .singleElement()
            .matches(step -> !step.isInteger());
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"1e-9, Relu", "1e-9, HardSwish", "0, Relu", "0, HardSwish"})
  void tinyWeightsLeaveTheBias(double size, String activation) {
    Net net = threeLayers("Conv", activation);
    float[] fives = new float[16];
    Arrays.fill(fives, 5);
    for (String weight : List.of("v", "w")) {
      net.constant(weight, net.noise(size, 16, 16, 1, 1));
      net.constant(weight + "b", NdArray.ofFloats(fives, 16));
    }
    for (Granularity granularity : Granularity.values()) {
      for (DataType type : List.of(DataType.INT8, DataType.UINT8)) {
        Written written =
            Written.of(DEFAULTS.withGranularity(granularity).withWeights(type), net, "y");
        assertThat(written.run(net.samples(1).get(0), "y"))
            .containsOnly(new float[] {5}, within(0.03f));
      }
    }
  }

  @Test
  void anInputOfZerosGetsScaleOneAndAWarning() {
    Model model = threeLayers("Conv", "HardSwish").model("y");
    Map<String, Tensor> zeros = Map.of("x", Tensor.ofFloats(new float[64], 1, 16, 2, 2));
    Written written = new Written(DEFAULTS.quantize(model, List.of(zeros, zeros, zeros)));
    assertThat(written.range("x").scale()).isEqualTo(1);
    assertThat(written.report().warnings()).anyMatch(line -> line.startsWith("'x' is zero"));
    assertThat(written.worstDecibels()).isGreaterThan(20);
  }
}
