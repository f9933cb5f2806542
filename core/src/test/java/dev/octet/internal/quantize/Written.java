package dev.octet.internal.quantize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.QuantizationReport;
import dev.octet.QuantizationReport.OutputError;
import dev.octet.QuantizationReport.Range;
import dev.octet.Quantized;
import dev.octet.Quantizer;
import dev.octet.Session;
import dev.octet.SessionOptions;
import dev.octet.Tensor;
import dev.octet.internal.Bridge;
import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.Node;
import dev.octet.internal.tensor.NdArray;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Looks into a quantized model. */
public record Written(Quantized result) {
  public static final Quantizer PLAIN =
      Quantizer.defaults()
          .withPlain(true)
          .withSessionOptions(SessionOptions.defaults().withThreads(1));

  public static Written of(Quantizer quantizer, Net net, String... outputs) {
    return new Written(quantizer.quantize(net.model(outputs), net.samples(4)));
  }

  public Graph graph() {
    return Bridge.definition(result.model()).graph();
  }

  public QuantizationReport report() {
    return result.report();
  }

  public List<String> types() {
    return graph().allNodes().stream().map(Node::type).toList();
  }

  public Node node(String name) {
    return graph().allNodes().stream()
        .filter(node -> node.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  public Node producer(String value) {
    return graph().allNodes().stream()
        .filter(node -> node.outputs().contains(value))
        .findFirst()
        .orElseThrow();
  }

  /** Returns the DequantizeLinear node behind one input of a node. */
  public Node dequantizer(String node, int input) {
    Node before = producer(node(node).input(input));
    assertThat(before.type()).isEqualTo("DequantizeLinear");
    return before;
  }

  public NdArray constant(String name) {
    return Objects.requireNonNull(graph().initializers().get(name), name).load();
  }

  public Range range(String tensor) {
    return report().ranges().stream()
        .filter(range -> range.tensor().equals(tensor))
        .findFirst()
        .orElseThrow();
  }

  public double worstDecibels() {
    return report().errors().stream().mapToDouble(OutputError::sqnrDb).min().orElseThrow();
  }

  public float[] run(Map<String, Tensor> inputs, String output) {
    try (Session session = Session.open(result.model(), SessionOptions.defaults().withThreads(1))) {
      return Objects.requireNonNull(session.run(inputs).get(output)).toFloatArray();
    }
  }

  /** Returns everything that a file would hold, as text. */
  public String contents() {
    StringBuilder text = new StringBuilder();
    graph()
        .allNodes()
        .forEach(node -> text.append(node.describe()).append(node.inputs()).append(node.outputs()));
    graph()
        .initializers()
        .forEach(
            (name, value) ->
                text.append(name).append(Arrays.toString(value.load().toFloatArray())));
    return text.toString();
  }
}
