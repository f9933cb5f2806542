package dev.octet.internal.plan;

import dev.octet.internal.ir.Attribute;
import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.Node;
import dev.octet.internal.kernel.Drill.Use;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Foresees which kernels a graph will call, before it is rewritten. A miss costs only speed. */
final class KernelUses {
  private KernelUses() {}

  /** A literal run is most often a calibration, and joins no operator with its quantizations. */
  static Set<Use> of(Graph graph, boolean isLiteral) {
    List<Node> nodes = graph.allNodes();
    Set<String> dequantized = new HashSet<>();
    for (Node node : nodes) {
      if (!isLiteral && node.type().equals("DequantizeLinear")) {
        dequantized.addAll(node.outputs());
      }
    }
    Set<Use> uses = isLiteral ? EnumSet.of(Use.RANGES) : EnumSet.noneOf(Use.class);
    for (Node node : nodes) {
      boolean readsIntegers = !node.inputs().isEmpty() && dequantized.contains(node.input(0));
      uses.addAll(of(node, readsIntegers));
    }
    return uses;
  }

  private static List<Use> of(Node node, boolean readsIntegers) {
    return switch (node.type()) {
      case "Conv", "FusedConv" ->
          readsIntegers ? integerConvolution(node) : List.of(Use.FLOAT_PRODUCTS, Use.FLOAT_WINDOWS);
      case "QLinearConv", "ConvInteger" -> integerConvolution(node);
      case "MatMul", "Gemm" ->
          readsIntegers
              ? List.of(Use.INTEGER_PRODUCTS, Use.INTEGERS_TO_BYTES, Use.INTEGERS_TO_FLOATS)
              : List.of(Use.FLOAT_PRODUCTS);
      case "QLinearMatMul", "QGemm" -> List.of(Use.INTEGER_PRODUCTS, Use.INTEGERS_TO_BYTES);
      case "MatMulInteger",
          "MatMulIntegerToFloat",
          "DynamicQuantizeMatMul",
          "DynamicQuantizeLSTM" ->
          List.of(Use.INTEGER_PRODUCTS, Use.INTEGERS_TO_FLOATS);
      case "ConvTranspose", "FusedMatMul" -> List.of(Use.FLOAT_PRODUCTS);
      case "LSTM", "GRU", "RNN" -> List.of(Use.FLOAT_PRODUCTS, Use.SQUASHING);
      case "Attention", "MultiHeadAttention" -> List.of(Use.FLOAT_PRODUCTS, Use.ATTENTION);
      case "Erf", "Gelu", "BiasGelu", "LayerNormalization", "SkipLayerNormalization" ->
          List.of(Use.ATTENTION);
      case "Sigmoid", "Tanh", "FastGelu" -> List.of(Use.SQUASHING);
      default -> List.of();
    };
  }

  private static List<Use> integerConvolution(Node node) {
    Attribute group = node.attributes().get("group");
    return group == null || group.value().equals(1L)
        ? List.of(Use.INTEGER_PRODUCTS, Use.INTEGERS_TO_BYTES)
        : List.of(Use.INTEGER_PRODUCTS, Use.INTEGERS_TO_BYTES, Use.INTEGER_DEPTHWISE);
  }
}
