package dev.octet.conformance.quantizer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.octet.DataType;
import dev.octet.Model;
import dev.octet.Quantizer;
import dev.octet.Tensor;
import dev.octet.internal.Bridge;
import dev.octet.internal.ir.Constant;
import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.ModelDef;
import dev.octet.internal.ir.Node;
import dev.octet.internal.ir.ValueInfo;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** ONNX Runtime's optimizer is easily tripped by a Relu or Clip between a layer and a quantizer. */
class ClampsTest {
  private static final Map<String, Node> CLAMPS =
      Map.of(
          "relu", Node.of("Relu", ""),
          "six", Node.of("Clip", "", "", "zero", "high"),
          "uneven", Node.of("Clip", "", "", "low", "high"),
          "above", Node.of("Clip", "", "", "little", "high"));

  private final Random random = new Random(1);

  @ParameterizedTest
  @ValueSource(strings = {"six", "uneven", "above", "relu relu", "six relu", "relu uneven"})
  void theFileLoadsAndAgrees(String clamps) {
    Map<String, Tensor> sample = Map.of("x", Bridge.tensor(noise(8, 8)));
    Quantizer select =
        Quantizer.defaults()
            .withPlain(true)
            .withReduceRange(true)
            .withRecovery(Quantizer.Recovery.SELECT, true);
    Quantizer plain = select.withRecovery(Quantizer.Recovery.SELECT, false);
    for (String layer : List.of("MatMul", "Gemm", "Add")) {
      Model model = model(layer, clamps);
      for (Quantizer quantizer :
          List.of(
              select,
              plain,
              select.withActivationScheme(Quantizer.Scheme.SYMMETRIC),
              plain.withOpTypes(List.of("MatMul")))) {
        Model quantized = quantizer.quantize(model, List.of(sample)).model();
        Map<String, Tensor> theirs =
            assertDoesNotThrow(
                () -> OtherTools.run(quantized, sample),
                layer + quantizer.options() + quantizer.opTypes());
        assertThat(OtherTools.decibels(OtherTools.runInOctet(model, sample), theirs))
            .isGreaterThan(15);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"six", "uneven", "above", "relu relu"})
  void theFileLoadsIfTheyEndAModelWithIntegerOutputs(String clamps) {
    Map<String, Tensor> sample = Map.of("x", Bridge.tensor(noise(8, 8)));
    for (String layer : List.of("MatMul", "Gemm", "Add")) {
      ModelDef whole = Bridge.definition(model(layer, clamps));
      Graph graph = whole.graph();
      String clamped = graph.nodes().get(graph.nodes().size() - 1).input(0);
      Model model =
          Bridge.model(
              whole.withGraph(
                  graph.withOutputs(List.of(graph.outputs().get(0).withName(clamped)))));
      Quantizer quantizer = Quantizer.defaults().withReduceRange(true).withQuantizedIo(true);
      Model quantized = quantizer.quantize(model, List.of(sample)).model();
      Map<String, Tensor> theirs =
          assertDoesNotThrow(() -> OtherTools.run(quantized, sample), layer);
      assertThat(OtherTools.decibels(OtherTools.runInOctet(model, sample), theirs))
          .isGreaterThan(15);
    }
  }

  private Model model(String layer, String clamps) {
    Map<String, Constant> constants = new TreeMap<>(Map.of("w", Constant.of(noise(8, 8))));
    Map.of("zero", 0.0, "little", 0.1, "low", -0.7, "high", 1.3)
        .forEach(
            (name, value) ->
                constants.put(name, Constant.of(NdArray.scalar(DataType.FLOAT32, value))));
    List<Node> nodes =
        new ArrayList<>(
            List.of(
                Node.of("MatMul", "t0", "x", "w"),
                Node.of(layer, "t1", "t0", layer.equals("Add") ? "t0" : "w")));
    for (String clamp : clamps.split(" ", -1)) {
      nodes.add(
          Objects.requireNonNull(CLAMPS.get(clamp))
              .withInput(0, "t" + (nodes.size() - 1))
              .withOutputs(List.of("t" + nodes.size())));
    }
    nodes.add(Node.of("MatMul", "y", "t" + (nodes.size() - 1), "w"));
    ValueInfo x = ValueInfo.of("x", DataType.FLOAT32, Shape.of(8, 8));
    return Bridge.model(
        ModelDef.of(Graph.of(List.of(x), List.of(x.withName("y")), constants, nodes), 17));
  }

  private NdArray noise(int rows, int columns) {
    return NdArray.of(
        DataType.FLOAT32,
        Shape.of(rows, columns),
        random.doubles((long) rows * columns, -1, 1).toArray());
  }
}
