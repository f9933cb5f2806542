package dev.octet.conformance.quantizer;

import static org.assertj.core.api.Assertions.assertThat;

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
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Valid files that ONNX Runtime would refuse, had they been written in the obvious way. */
class LoadingTest {
  private static final Quantizer PLAIN = Quantizer.defaults().withPlain(true);

  private final Random random = new Random(1);

  @Test
  void anIntegerOutputMayRepeatAValueThatOthersRead() {
    for (String idle : List.of("Identity", "Relu")) {
      assertRuns(
          PLAIN.withQuantizedIo(true),
          List.of("a", "y"),
          Node.of("Sigmoid", "a", "x"),
          Node.of(idle, "y", "a"));
      assertRuns(
          PLAIN.withQuantizedIo(true),
          List.of("z", "y"),
          Node.of("Sigmoid", "a", "x"),
          Node.of("Mul", "z", "a", "x"),
          Node.of(idle, "y", "a"));
    }
  }

  @Test
  void float8ValuesMayBeTransposedTwice() {
    assertRuns(
        PLAIN.withActivations(DataType.FLOAT8E4M3FN),
        List.of("y"),
        Node.of("Sigmoid", "a", "x"),
        Node.of("Transpose", "b", "a").with("perm", new int[] {0, 2, 3, 1}),
        Node.of("Transpose", "c", "b").with("perm", new int[] {0, 1, 3, 2}),
        Node.of("MatMul", "y", "b", "c"));
  }

  @Test
  void anInt4VectorMayFitInOneBlock() {
    assertRuns(
        PLAIN.withMode(Quantizer.Mode.WEIGHTS).withWeights(DataType.INT4),
        List.of("y"),
        Node.of("MatMul", "y", "x", "w"));
  }

  @Test
  void signedValuesMayBeMovedInFloat() {
    assertRuns(
        PLAIN
            .withActivations(DataType.INT8)
            .withWeights(DataType.INT4)
            .withOpTypes(List.of("Sigmoid")),
        List.of("y"),
        Node.of("Sigmoid", "a", "x"),
        Node.of("Transpose", "b", "a"),
        Node.of("Softmax", "y", "b").with("axis", 1));
  }

  @Test
  void aSubgraphMayReadWhatIsOnlyMovedOrClamped() {
    for (String type : List.of("Relu", "Transpose")) {
      assertRuns(
          PLAIN.withOpTypes(type.equals("Relu") ? List.of("Sigmoid", type) : List.of("Sigmoid")),
          List.of("y"),
          Node.of("Sigmoid", "a", "x"),
          Node.of("Mul", "shared", "a", "a"),
          Node.of(type, "b", "a"),
          Node.of("ReduceMax", "top", "shared").with("keepdims", 0),
          Node.of("Cast", "flag", "top").with("to", DataType.BOOL.code()),
          Node.of("If", "y", "flag")
              .with("then_branch", branch(Node.of("Neg", "c", "b")))
              .with("else_branch", branch(Node.of("Exp", "d", "b"))));
    }
  }

  private static Graph branch(Node node) {
    ValueInfo result = ValueInfo.of(node.output(0), DataType.FLOAT32, Shape.UNKNOWN);
    return Graph.of(List.of(), List.of(result), Map.of(), List.of(node));
  }

  private void assertRuns(Quantizer quantizer, List<String> outputs, Node... nodes) {
    Shape shape = Shape.of(1, 4, 4, 4);
    Graph graph =
        Graph.of(
            List.of(ValueInfo.of("x", DataType.FLOAT32, shape)),
            outputs.stream()
                .map(name -> ValueInfo.of(name, DataType.FLOAT32, Shape.UNKNOWN))
                .toList(),
            Map.of("w", Constant.of(noise(Shape.of(4)))),
            List.of(nodes));
    Model model = Bridge.model(ModelDef.of(graph, 17));
    Map<String, Tensor> sample = Map.of("x", Bridge.tensor(noise(shape)));
    Model quantized = quantizer.quantize(model, List.of(sample)).model();
    assertThat(
            OtherTools.decibels(
                OtherTools.runInOctet(model, sample), OtherTools.run(quantized, sample)))
        .isGreaterThan(15);
  }

  private NdArray noise(Shape shape) {
    return NdArray.of(DataType.FLOAT32, shape, random.doubles(shape.count(), -1, 1).toArray());
  }
}
