package dev.octet.conformance.quantizer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.DataType;
import dev.octet.Model;
import dev.octet.Quantized;
import dev.octet.Quantizer;
import dev.octet.internal.Bridge;
import dev.octet.internal.conformance.oracle.ExactSessions;
import dev.octet.internal.ir.Constant;
import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.ModelDef;
import dev.octet.internal.ir.Node;
import dev.octet.internal.ir.ValueInfo;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import dev.octet.onnx.Onnx;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** ONNX Runtime's optimizer quantizes a float layer that it finds between quantized tensors. */
class ExclusionsTest {
  private final Random random = new Random(1);

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"Conv", "Conv Relu", "ConvTranspose", "Transpose Conv", "MatMul Add"})
  void excludedWeightsAreStillFloatAfterOptimizing(String middle) {
    List<Node> nodes = new ArrayList<>(List.of(Node.of("Conv", "t0", "x", "w").withName("in")));
    for (String type : middle.split(" ", -1)) {
      Node node =
          Node.of(type, "t" + nodes.size(), "t" + (nodes.size() - 1))
              .withName("middle" + nodes.size());
      nodes.add(
          switch (type) {
            case "Conv", "ConvTranspose" -> node.withInput(1, "kernel");
            case "MatMul" -> node.withInput(1, "matrix");
            case "Add" -> node.withInput(1, "row");
            case "Transpose" -> node.with("perm", new int[] {0, 1, 3, 2});
            default -> node;
          });
    }
    nodes.add(Node.of("Conv", "y", "t" + (nodes.size() - 1), "w").withName("out"));
    ValueInfo x = ValueInfo.of("x", DataType.FLOAT32, Shape.of(1, 4, 4, 4));
    Map<String, Constant> constants =
        Map.of(
            "w", Constant.of(noise(4, 4, 1, 1)),
            "kernel", Constant.of(noise(4, 4, 1, 1)),
            "matrix", Constant.of(noise(4, 4)),
            "row", Constant.of(noise(4)));
    Model model =
        Bridge.model(
            ModelDef.of(Graph.of(List.of(x), List.of(x.withName("y")), constants, nodes), 17));

    for (Quantizer.Format format : Quantizer.Format.values()) {
      Quantized result =
          Quantizer.defaults()
              .withPlain(true)
              .withFormat(format)
              .withExclude(List.of("middle*"))
              .quantize(model, List.of(Map.of("x", Bridge.tensor(noise(1, 4, 4, 4)))));
      Path optimized = folder.resolve(format + ".onnx");
      ExactSessions.saveOptimized(result.model(), optimized);
      assertThat(Bridge.definition(Onnx.read(optimized)).graph().initializers().values())
          .as("%s", format)
          .anyMatch(stored -> stored.type() == DataType.FLOAT32 && stored.shape().count() == 16);
    }
  }

  private NdArray noise(int... extents) {
    Shape shape = Shape.of(extents);
    return NdArray.of(DataType.FLOAT32, shape, random.doubles(shape.count(), -1, 1).toArray());
  }
}
