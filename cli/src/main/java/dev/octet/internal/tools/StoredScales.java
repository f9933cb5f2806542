package dev.octet.internal.tools;

import dev.octet.DataType;
import dev.octet.Tensor;
import dev.octet.internal.Bridge;
import dev.octet.internal.ir.Constant;
import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.Node;
import dev.octet.internal.tensor.NdArray;
import dev.octet.tools.Inspection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Collects the scales and zero points that a normalized model holds as constants. */
public final class StoredScales {
  private final Map<String, Constant> constants = new HashMap<>();
  private final Map<String, Inspection.Quantization> found = new LinkedHashMap<>();

  private StoredScales() {}

  public static List<Inspection.Quantization> of(Graph graph) {
    StoredScales scales = new StoredScales();
    scales.visit(graph);
    return List.copyOf(scales.found.values());
  }

  private void visit(Graph graph) {
    constants.putAll(graph.initializers());
    for (Node node : graph.nodes()) {
      switch (node.type()) {
        case "QuantizeLinear" -> add(node, node.output(0), node.input(1), node.input(2));
        case "DequantizeLinear" -> add(node, node.input(0), node.input(1), node.input(2));
        case "MatMulNBits" -> add(node, node.input(1), node.input(2), "");
        // The scale is applied further on; quantizers name it after the weight.
        case "MatMulInteger", "ConvInteger" ->
            add(
                node,
                node.input(1),
                node.input(1).replaceFirst("_quantized$", "") + "_scale",
                node.input(3));
        case "DynamicQuantizeMatMul" -> add(node, node.input(1), node.input(2), node.input(3));
        case "MatMulIntegerToFloat" -> add(node, node.input(1), node.input(3), node.input(5));
        default -> addOperands(node);
      }
      node.subgraphs().forEach(this::visit);
    }
  }

  /** The QLinear operators list each operand with its scale and its zero point. */
  private void addOperands(Node node) {
    if (!node.type().startsWith("QLinear") && !node.type().equals("QGemm")) {
      return;
    }
    int first =
        node.type().equals("QLinearConcat") ? 2 : node.type().equals("QLinearWhere") ? 1 : 0;
    int end = first == 2 ? node.inputs().size() : Math.min(first + 6, node.inputs().size() - 2);
    for (int i = first; i + 2 < end; i += 3) {
      add(node, node.input(i), node.input(i + 1), node.input(i + 2));
    }
  }

  private void add(Node node, String tensor, String scaleName, String zeroPointName) {
    Constant scale = constants.get(scaleName);
    if (scale == null || !scale.type().isFloat() || found.containsKey(tensor)) {
      return;
    }
    Constant stored = constants.get(tensor);
    Constant zeroPoint = constants.get(zeroPointName);
    DataType type =
        stored != null
            ? stored.type()
            : zeroPoint != null
                ? zeroPoint.type()
                : DataType.fromCode(node.getInt("output_dtype", 0));
    if (node.type().equals("MatMulNBits") && node.getInt("bits", 4) == 4) {
      type = DataType.UINT4;
    }
    String granularity =
        node.getInt("block_size", 0) > 0
            ? "blocks of " + node.getInt("block_size")
            : scale.shape().count() > 1 ? "per-channel" : "per-tensor";
    Tensor zero =
        Bridge.tensor(zeroPoint == null ? NdArray.scalar(DataType.INT32, 0) : zeroPoint.load());
    found.put(
        tensor,
        new Inspection.Quantization(
            tensor,
            type == DataType.UNDEFINED ? DataType.UINT8 : type,
            stored != null,
            granularity,
            Bridge.tensor(scale.load()),
            zero));
  }
}
