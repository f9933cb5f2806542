package dev.octet.internal.conformance.generate;

import static dev.octet.DataType.FLOAT32;
import static dev.octet.DataType.INT8;
import static dev.octet.DataType.UINT8;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.tensor.NdArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Cases of float normalizations, reductions, pools and resizing. */
final class FloatLayers {
  private FloatLayers() {}

  static List<Family> families() {
    List<Family> families =
        new ArrayList<>(
            List.of(
                new Family("Softmax", 3, b -> softmax(b, "Softmax")),
                new Family("LogSoftmax", 1, b -> softmax(b, "LogSoftmax")),
                new Family("LayerNormalization", 2, FloatLayers::layerNormalization),
                new Family("SkipLayerNormalization", 1, FloatLayers::skipLayerNormalization),
                new Family("BatchNormalization", 1, FloatLayers::batchNormalization),
                new Family("InstanceNormalization", 1, FloatLayers::instanceNormalization),
                new Family("ReduceMean", 3, b -> reduce(b, "ReduceMean")),
                new Family("GlobalAveragePool", 1, b -> globalPool(b, "GlobalAveragePool")),
                new Family("GlobalMaxPool", 1, b -> globalPool(b, "GlobalMaxPool")),
                new Family("MaxPool", 1, FloatLayers::maxPool),
                new Family("AveragePool", 1, FloatLayers::averagePool),
                new Family("Resize", 1, FloatLayers::resize)));
    for (String operator : List.of("ReduceSum", "ReduceMax", "ReduceMin", "ReduceL2")) {
      families.add(new Family(operator, 1, b -> reduce(b, operator)));
    }
    return families;
  }

  /** Returns a small shape with one axis that may be long. */
  private static int[] rows(Builder b, int rank, int axis) {
    int[] shape = b.draw.shape(rank, rank, 5);
    shape[Math.floorMod(axis, rank)] = b.draw.extent(200);
    return shape;
  }

  private static void softmax(Builder b, String operator) {
    b.opsetAmong(21, 13, 11);
    int rank = b.draw.between(1, 4);
    int axis = b.draw.flip() ? b.draw.axis(rank) : -1;
    NdArray x = b.values.floats(rows(b, rank, axis));
    if (operator.equals("Softmax") && b.draw.oneIn(4)) {
      x.floats()[x.count() - 1] = b.draw.oneOf(-10_000f, -Float.MAX_VALUE);
    }
    b.finish(b.node(operator, b.input(x)).with("axis", axis), FLOAT32);
  }

  private static void layerNormalization(Builder b) {
    int rank = b.draw.between(1, 3);
    int[] shape = rows(b, rank, -1);
    int axis = b.draw.oneIn(4) ? b.draw.below(rank) : rank - 1;
    int[] row = Arrays.copyOfRange(shape, axis, rank);
    String x = b.input(b.values.floats(shape));
    String scale = b.operand(b.values.floats(row));
    String bias = b.draw.oneIn(4) ? "" : b.operand(b.values.floats(row));
    Node node = b.node("LayerNormalization", x, scale, bias).with("axis", axis);
    b.finish(node.with("epsilon", b.draw.oneOf(1e-5f, 1e-12f)), FLOAT32);
  }

  private static void skipLayerNormalization(Builder b) {
    int[] shape = rows(b, 3, -1);
    Node node =
        b.node(
            Builder.MICROSOFT + "SkipLayerNormalization",
            b.input(b.values.floats(shape)),
            b.input(b.values.floats(shape)),
            b.constant(b.values.floats(shape[2])),
            b.draw.oneIn(4) ? "" : b.constant(b.values.floats(shape[2])),
            b.draw.flip() ? b.constant(b.values.floats(shape[2])) : "");
    b.finish(node.with("epsilon", b.draw.oneOf(1e-5f, 1e-12f)), FLOAT32);
  }

  static Node batchNormalization(Builder b, String x, int channels) {
    return b.node(
        "BatchNormalization",
        x,
        b.constant(b.values.uniform(0.5, 1.5, channels)),
        b.constant(b.values.normal(0.3, channels)),
        b.constant(b.values.normal(0.3, channels)),
        b.constant(b.values.uniform(0.5, 2, channels)));
  }

  private static void batchNormalization(Builder b) {
    int[] shape = b.draw.shape(2, 4, 9);
    b.finish(batchNormalization(b, b.input(b.values.floats(shape)), shape[1]), FLOAT32);
  }

  private static void instanceNormalization(Builder b) {
    int[] shape = {
      b.draw.between(1, 2), b.draw.extent(6), b.draw.between(3, 9), b.draw.between(3, 9)
    };
    String x = b.input(b.values.normal(1, shape));
    String scale = b.constant(b.values.uniform(0.5, 2, shape[1]));
    String bias = b.constant(b.values.normal(1, shape[1]));
    b.finish(b.node("InstanceNormalization", x, scale, bias), FLOAT32);
  }

  private static void reduce(Builder b, String operator) {
    int rank = b.draw.between(1, 4);
    int[] axes =
        b.draw.flip()
            ? IntStream.range(0, rank).filter(axis -> b.draw.flip()).toArray()
            : new int[] {-1};
    int[] shape = rows(b, rank, axes.length == 0 ? 0 : axes[0]);
    String x = b.input(b.values.floats(shape));
    Node node = b.node(operator, x, axes.length == 0 ? "" : b.longs(axes));
    b.finish(node.with("keepdims", b.draw.flip()), FLOAT32);
  }

  private static void globalPool(Builder b, String operator) {
    int[] shape = Geometry.joined(b.draw.between(1, 2), b.draw.extent(20), b.draw.shape(1, 3, 9));
    b.finish(b.node(operator, b.input(b.values.floats(shape))), FLOAT32);
  }

  private static void maxPool(Builder b) {
    Geometry window = Geometry.any(b.draw, false);
    DataType type = b.draw.oneOf(FLOAT32, UINT8, INT8);
    int[] shape = Geometry.joined(b.draw.between(1, 2), b.draw.extent(40), window.image());
    NdArray x = type == FLOAT32 ? b.values.floats(shape) : b.values.quantized(type, shape);
    b.finish(window.describe(b.node("MaxPool", b.input(x))), type);
  }

  private static void averagePool(Builder b) {
    b.opsetAmong(17, 21);
    Geometry window = Geometry.any(b.draw, false);
    int[] shape = Geometry.joined(b.draw.between(1, 2), b.draw.extent(10), window.image());
    Node node = window.describe(b.node("AveragePool", b.input(b.values.floats(shape))));
    b.finish(node.with("count_include_pad", b.draw.flip()), FLOAT32);
  }

  private static void resize(Builder b) {
    int[] shape = Geometry.joined(1, b.draw.extent(4), b.draw.shape(2, 2, 9));
    String x = b.input(b.values.normal(1, shape));
    String sizes = b.longs(Geometry.joined(1, shape[1], b.draw.shape(2, 2, 16)));
    b.finish(
        b.node("Resize", x, "", "", sizes)
            .with("mode", b.draw.oneOf("nearest", "linear"))
            .with("nearest_mode", b.draw.oneOf("floor", "round_prefer_floor"))
            .with(
                "coordinate_transformation_mode",
                b.draw.oneOf("asymmetric", "half_pixel", "align_corners", "pytorch_half_pixel")),
        FLOAT32);
  }
}
