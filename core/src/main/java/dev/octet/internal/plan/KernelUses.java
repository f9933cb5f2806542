package dev.octet.internal.plan;

import dev.octet.internal.ir.Attribute;
import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.Node;
import dev.octet.internal.kernel.Drill.Use;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Foresees which kernels a graph will call. A miss costs only speed. */
final class KernelUses {
  private KernelUses() {}

  /** If the graph may yet be folded, an operator on dequantized values counts as an integer one. */
  static Set<Use> of(Graph graph, boolean mayFold) {
    List<Node> nodes = graph.allNodes();
    Set<String> dequantized = new HashSet<>();
    for (Node node : nodes) {
      if (mayFold && node.type().equals("DequantizeLinear")) {
        dequantized.addAll(node.outputs());
      }
    }
    Set<Use> uses = EnumSet.noneOf(Use.class);
    for (Node node : nodes) {
      boolean readsIntegers = !node.inputs().isEmpty() && dequantized.contains(node.input(0));
      uses.addAll(of(node, readsIntegers));
    }
    return uses;
  }

  static Set<Use> onceQuantized(Graph graph) {
    Set<Use> uses = EnumSet.noneOf(Use.class);
    graph.allNodes().forEach(node -> uses.addAll(of(node, true)));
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
      case "ConvTranspose", "FusedMatMul", "StagedMatMul" -> List.of(Use.FLOAT_PRODUCTS);
      case "LSTM", "GRU", "RNN" -> List.of(Use.FLOAT_PRODUCTS, Use.SQUASHING);
      case "Attention", "MultiHeadAttention", "GroupQueryAttention" ->
          List.of(Use.FLOAT_PRODUCTS, Use.SOFTMAX);
      case "MatMulNBits" -> List.of(Use.BLOCKED_WEIGHTS);
      case "QLinearMul" -> List.of(Use.BYTE_MULTIPLICATION);
      case "Erf", "Gelu", "BiasGelu" -> readsIntegers ? List.of() : List.of(Use.ERF);
      case "Softmax", "LogSoftmax", "MaskedSoftmax" ->
          readsIntegers ? List.of() : List.of(Use.SOFTMAX);
      case "LayerNormalization", "SkipLayerNormalization", "RMSNormalization" ->
          List.of(Use.NORMALIZATION);
      case "Sigmoid", "Tanh", "FastGelu" -> readsIntegers ? List.of() : List.of(Use.SQUASHING);
      default -> List.of();
    };
  }

  private static List<Use> integerConvolution(Node node) {
    Attribute group = node.attributes().get("group");
    if (group != null && !group.value().equals(1L)) {
      return List.of(Use.INTEGER_PRODUCTS, Use.INTEGERS_TO_BYTES, Use.INTEGER_DEPTHWISE);
    }
    return mayBeWinograd(node)
        ? List.of(Use.INTEGER_PRODUCTS, Use.INTEGERS_TO_BYTES, Use.INTEGER_WINOGRAD)
        : List.of(Use.INTEGER_PRODUCTS, Use.INTEGERS_TO_BYTES);
  }

  private static boolean mayBeWinograd(Node node) {
    return isAbsentOr(node, "kernel_shape", 3) && isAbsentOr(node, "strides", 1);
  }

  private static boolean isAbsentOr(Node node, String name, long both) {
    Attribute attribute = node.attributes().get(name);
    return attribute == null
        || (attribute.value() instanceof long[] values
            && Arrays.equals(values, new long[] {both, both}));
  }
}
