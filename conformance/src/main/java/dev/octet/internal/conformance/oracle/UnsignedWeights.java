package dev.octet.internal.conformance.oracle;

import static dev.octet.DataType.INT32;
import static dev.octet.DataType.INT8;
import static dev.octet.DataType.UINT8;

import dev.octet.Model;
import dev.octet.internal.Bridge;
import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.ModelDef;
import dev.octet.internal.ir.Node;
import dev.octet.internal.tensor.NdArray;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Adds 128 to the int8 side of every uint8 by int8 product, and to its zero point. The sums stay
 * the same, and ONNX Runtime's uint8 by uint8 kernels never saturate.
 */
final class UnsignedWeights {
  private static final int DYNAMIC = -1;

  /** Input positions. Dynamic operators make their own activations, which are uint8. */
  private record Operands(int activations, int weights, int zeroPoint) {}

  private static final Map<String, List<Operands>> PRODUCTS =
      Map.of(
          "MatMulInteger",
          List.of(new Operands(0, 1, 3)),
          // Its weights are the left side of the product, so an int8 image saturates too.
          "ConvInteger",
          List.of(new Operands(0, 1, 3), new Operands(1, 0, 2)),
          "QLinearMatMul",
          List.of(new Operands(2, 3, 5)),
          "QLinearConv",
          List.of(new Operands(2, 3, 5)),
          "QGemm",
          List.of(new Operands(2, 3, 5)),
          "MatMulIntegerToFloat",
          List.of(new Operands(0, 1, 5)),
          "QAttention",
          List.of(new Operands(0, 1, 7)),
          "DynamicQuantizeMatMul",
          List.of(new Operands(DYNAMIC, 1, 3)),
          "DynamicQuantizeLSTM",
          List.of(new Operands(DYNAMIC, 1, 9), new Operands(DYNAMIC, 2, 11)));

  private final Types types;
  private int added;

  private UnsignedWeights(Types types) {
    this.types = types;
  }

  /** Returns the changed model, or nothing if none of its products can saturate. */
  static Optional<Model> move(ModelDef model) {
    UnsignedWeights mover = new UnsignedWeights(Types.of(model.graph()));
    Graph moved = mover.move(model.graph());
    return mover.added == 0 ? Optional.empty() : Optional.of(Bridge.model(model.withGraph(moved)));
  }

  private Graph move(Graph graph) {
    List<Node> nodes = new ArrayList<>();
    for (Node original : graph.nodes()) {
      Node node = original.mapSubgraphs(this::move);
      for (Operands at : PRODUCTS.getOrDefault(node.type(), List.of())) {
        boolean unsigned =
            at.activations == DYNAMIC || types.get(original.input(at.activations)) != INT8;
        if (unsigned && types.get(node.input(at.weights)) == INT8) {
          node =
              node.withInput(at.weights, shifted(node.input(at.weights), nodes))
                  .withInput(at.zeroPoint, shifted(node.input(at.zeroPoint), nodes));
        }
      }
      nodes.add(node);
    }
    return graph.withNodes(nodes);
  }

  private String shifted(String value, List<Node> nodes) {
    String sum =
        append(nodes, Node.of("Constant", fresh()).with("value", NdArray.scalar(INT32, 128)));
    if (!value.isEmpty()) {
      String wide = append(nodes, Node.of("Cast", fresh(), value).with("to", INT32.code()));
      sum = append(nodes, Node.of("Add", fresh(), wide, sum));
    }
    return append(nodes, Node.of("Cast", fresh(), sum).with("to", UINT8.code()));
  }

  private static String append(List<Node> nodes, Node node) {
    nodes.add(node);
    return node.output(0);
  }

  private String fresh() {
    return "octet.unsigned." + added++;
  }
}
