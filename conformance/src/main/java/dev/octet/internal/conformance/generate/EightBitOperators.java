package dev.octet.internal.conformance.generate;

import static dev.octet.DataType.INT8;
import static dev.octet.DataType.UINT8;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.tensor.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Cases of the QLinear operators that are not products. */
final class EightBitOperators {
  private EightBitOperators() {}

  static List<Family> families() {
    return List.of(
        new Family("QLinearAdd", 4, b -> binary(b, "QLinearAdd", 0.05)),
        new Family("QLinearMul", 2, b -> binary(b, "QLinearMul", 0.03)),
        new Family("QLinearGlobalAveragePool", 2, EightBitOperators::globalAveragePool),
        new Family("QLinearAveragePool", 2, EightBitOperators::averagePool),
        new Family("QLinearConcat", 2, EightBitOperators::concat),
        new Family("QLinearSigmoid", 1, EightBitOperators::sigmoid),
        new Family("QLinearLeakyRelu", 1, EightBitOperators::leakyRelu),
        new Family("QLinearSoftmax", 2, EightBitOperators::softmax));
  }

  private static void binary(Builder b, String operator, double resultScale) {
    DataType type = b.draw.oneOf(UINT8, INT8);
    int[] shape = b.draw.shape(1, 4, 5);
    shape[b.draw.below(shape.length)] = b.draw.extent(150);
    Grid left = Grid.near(b, type, 0.03);
    Grid right = Grid.near(b, type, 0.02);
    Grid result = Grid.near(b, type, resultScale);
    b.finish(
        b.node(
            Builder.MICROSOFT + operator,
            b.input(b.values.quantized(type, b.draw.broadcastTo(shape))),
            left.scale(),
            left.zeroPoint(),
            b.operand(b.values.quantized(type, b.draw.broadcastTo(shape))),
            right.scale(),
            right.zeroPoint(),
            result.scale(),
            result.zeroPoint()),
        type);
  }

  private static void unary(
      Builder b, String operator, int[] shape, double resultScale, UnaryOperator<Node> attributes) {
    DataType type = b.draw.oneOf(UINT8, INT8);
    Grid x = Grid.near(b, type, 0.05);
    Grid y = Grid.near(b, type, resultScale);
    String input = b.input(b.values.quantized(type, shape));
    Node node =
        b.node(
            Builder.MICROSOFT + operator,
            input,
            x.scale(),
            x.zeroPoint(),
            y.scale(),
            y.zeroPoint());
    b.finish(attributes.apply(node), type);
  }

  private static int[] image(Builder b, int[] extents, boolean channelsLast) {
    int batch = b.draw.between(1, 2);
    int channels = b.draw.extent(70);
    return channelsLast
        ? Shape.of(batch).concat(Shape.of(extents)).concat(Shape.of(channels)).sizes()
        : Geometry.joined(batch, channels, extents);
  }

  private static void globalAveragePool(Builder b) {
    boolean channelsLast = b.draw.oneIn(3);
    int[] shape = image(b, b.draw.shape(1, 2, 12), channelsLast);
    unary(
        b,
        "QLinearGlobalAveragePool",
        shape,
        0.04,
        node -> node.with("channels_last", channelsLast));
  }

  private static void averagePool(Builder b) {
    Geometry window = Geometry.any(b.draw, false);
    boolean channelsLast = b.draw.oneIn(4);
    boolean countPadding = b.draw.flip();
    unary(
        b,
        "QLinearAveragePool",
        image(b, window.image(), channelsLast),
        0.05,
        node ->
            window
                .describe(node)
                .with("count_include_pad", countPadding)
                .with("channels_last", channelsLast));
  }

  private static void sigmoid(Builder b) {
    unary(b, "QLinearSigmoid", new int[] {b.draw.extent(600)}, 1 / 256.0, node -> node);
  }

  private static void leakyRelu(Builder b) {
    float slope = b.draw.oneOf(0.5f, 0.1f, 0.01f, 1.7f);
    int[] shape = {b.draw.extent(600)};
    unary(b, "QLinearLeakyRelu", shape, 0.04, node -> node.with("alpha", slope));
  }

  /** ONNX Runtime overflows where 1 / scale exceeds 148 times the row length: a departure. */
  private static void softmax(Builder b) {
    int[] shape = b.draw.shape(1, 3, 4);
    int axis = b.draw.axis(shape.length);
    int length = 1 + b.draw.extent(100);
    shape[Math.floorMod(axis, shape.length)] = length;
    double scale = length < 4 ? 1 / 128.0 : 1 / 256.0;
    int meaning = b.draw.oneOf(13, 11);
    unary(
        b, "QLinearSoftmax", shape, scale, node -> node.with("axis", axis).with("opset", meaning));
  }

  private static void concat(Builder b) {
    DataType type = b.draw.oneOf(UINT8, INT8);
    int[] shape = b.draw.shape(1, 4, 6);
    int axis = b.draw.axis(shape.length);
    Grid result = Grid.near(b, type, 0.05);
    List<String> operands = new ArrayList<>(List.of(result.scale(), result.zeroPoint()));
    for (int parts = b.draw.between(2, 4); parts > 0; parts--) {
      Grid part = b.draw.oneIn(3) ? result : Grid.near(b, type, 0.04);
      shape[Math.floorMod(axis, shape.length)] = b.draw.extent(20);
      String values = b.input(b.values.quantized(type, shape.clone()));
      operands.addAll(List.of(values, part.scale(), part.zeroPoint()));
    }
    Node node = b.node(Builder.MICROSOFT + "QLinearConcat").withInputs(operands);
    b.finish(node.with("axis", axis), type);
  }
}
