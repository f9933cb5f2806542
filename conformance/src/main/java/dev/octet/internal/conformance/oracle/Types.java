package dev.octet.internal.conformance.oracle;

import static dev.octet.DataType.INT8;
import static dev.octet.DataType.UINT8;

import dev.octet.DataType;
import dev.octet.internal.ir.Constant;
import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.Node;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Traces which values are int8 or uint8. The oracle does this for itself, so that it does not lean
 * on the inference that it checks. Types of other values may be wrong.
 */
final class Types {
  private final Map<String, DataType> known = new HashMap<>();
  private boolean signedActivations;
  private boolean quantizes;
  private boolean dequantizesWeights;

  private Types() {}

  static Types of(Graph graph) {
    Types types = new Types();
    types.trace(graph);
    return types;
  }

  DataType get(String value) {
    return known.getOrDefault(value, DataType.UNDEFINED);
  }

  boolean hasInt8() {
    return known.containsValue(INT8);
  }

  /** Returns whether any QuantizeLinear or input gives int8 that is not just a weight. */
  boolean hasSignedActivations() {
    return signedActivations;
  }

  /** Returns whether the model dequantizes weights, and quantizes no activation in any way. */
  boolean isWeightOnly() {
    return dequantizesWeights && !quantizes;
  }

  private void trace(Graph graph) {
    Set<String> weights = new HashSet<>(graph.initializers().keySet());
    graph.inputs().forEach(input -> known.put(input.name(), input.type()));
    graph.initializers().forEach((name, constant) -> known.put(name, constant.type()));
    for (Node node : graph.nodes()) {
      node.subgraphs().forEach(this::trace);
      node.outputs().forEach(output -> known.put(output, resultOf(node)));
      known.remove("");
      if (node.reads().stream().allMatch(input -> input.isEmpty() || weights.contains(input))) {
        weights.addAll(node.outputs());
        dequantizesWeights |= node.type().equals("DequantizeLinear");
      } else if (node.type().startsWith("DynamicQuantize")) {
        quantizes = true;
      } else if (node.type().equals("QuantizeLinear") || node.type().equals("DequantizeLinear")) {
        quantizes = true;
        signedActivations |= get(node.input(0)) == INT8 || get(node.output(0)) == INT8;
      }
    }
  }

  private DataType resultOf(Node node) {
    return switch (node.type()) {
      case "QuantizeLinear" ->
          node.hasInput(2)
              ? get(node.input(2))
              : DataType.fromCode(node.getInt("output_dtype", UINT8.code()));
      case "DynamicQuantizeLinear" -> UINT8;
      case "DequantizeLinear", "MatMulInteger", "ConvInteger" -> DataType.UNDEFINED;
      case "QLinearConcat" -> get(node.input(1));
      case "Cast" -> DataType.fromCode(node.getInt("to"));
      case "Constant" ->
          node.has("value") ? node.require("value", Constant.class).type() : DataType.UNDEFINED;
      default -> get(node.input(0));
    };
  }
}
