package dev.octet.internal.conformance.generate;

import static dev.octet.DataType.FLOAT32;
import static dev.octet.DataType.FLOAT8E4M3FN;
import static dev.octet.DataType.FLOAT8E5M2;
import static dev.octet.DataType.INT16;
import static dev.octet.DataType.INT32;
import static dev.octet.DataType.INT4;
import static dev.octet.DataType.INT8;
import static dev.octet.DataType.UINT16;
import static dev.octet.DataType.UINT4;
import static dev.octet.DataType.UINT8;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.List;
import java.util.Random;

/** Cases of QuantizeLinear, DequantizeLinear and DynamicQuantizeLinear. */
final class Conversions {
  private Conversions() {}

  static List<Family> families() {
    return List.of(
        new Family("QuantizeLinear", 4, Conversions::quantize),
        new Family("DequantizeLinear", 2, Conversions::dequantize),
        new Family("DynamicQuantizeLinear", 2, Conversions::dynamic));
  }

  /** How scales are laid over a tensor: one in all, one along an axis, or one for each block. */
  private record Layout(int[] shape, int axis, int block, int[] parameters) {
    static Layout any(Choices draw) {
      int[] shape = draw.shape(1, 4, 5);
      shape[draw.below(shape.length)] = draw.extent(70);
      int axis = draw.below(shape.length);
      int block = draw.between(2, 16);
      int[] blocks = Shape.of(shape).with(axis, (shape[axis] + block - 1) / block).sizes();
      return switch (draw.below(4)) {
        case 0, 1 -> new Layout(shape, axis, 0, new int[0]);
        case 2 -> new Layout(shape, axis, 0, new int[] {shape[axis]});
        default ->
            Shape.of(blocks).count() == 1
                ? new Layout(shape, axis, 0, new int[0])
                : new Layout(shape, axis, block, blocks);
      };
    }

    int parameterOf(int element) {
      int inner = Shape.of(shape).count(axis + 1, shape.length);
      int position = element / inner % shape[axis];
      if (block == 0) {
        return parameters.length == 0 ? 0 : position;
      }
      int outer = element / inner / shape[axis];
      return (outer * parameters[axis] + position / block) * inner + element % inner;
    }

    Node describe(Node node) {
      return block == 0
          ? node.with("axis", axis)
          : node.with("axis", axis).with("block_size", block);
    }
  }

  private static void quantize(Builder b) {
    Layout layout = Layout.any(b.draw);
    DataType type =
        b.draw.oneOf(
            UINT8, INT8, UINT8, INT8, UINT16, INT16, UINT4, INT4, FLOAT8E4M3FN, FLOAT8E5M2);
    Grid grid = grid(b, type, layout);
    NdArray x = b.draw.oneIn(3) ? plainInput(b, layout, type) : ties(b, layout, grid);
    Node node =
        layout.describe(b.node("QuantizeLinear", b.input(x), grid.scale(), grid.zeroPoint()));
    if (type == UINT8 || type == INT8) {
      b.finish(node, type);
    } else {
      // ONNX Runtime's Java API cannot hand over the other types.
      b.output(b.cast(b.add(node), FLOAT32), FLOAT32);
    }
  }

  private static Grid grid(Builder b, DataType type, Layout layout) {
    double scale = b.draw.oneOf(0.05, 1.0, 0.0003, 20.0);
    return type.isFloat()
        ? Grid.of(
            b,
            b.values.scales(scale, layout.parameters),
            NdArray.zeros(type, Shape.of(layout.parameters)))
        : Grid.near(b, type, scale, layout.parameters);
  }

  /** In blocks, ONNX Runtime turns quotients beyond int32 into the least value: a departure. */
  private static NdArray plainInput(Builder b, Layout layout, DataType type) {
    return layout.block == 0 && type.bits() >= 8
        ? b.values.anyFloats(layout.shape)
        : b.values.floats(layout.shape);
  }

  private static NdArray ties(Builder b, Layout layout, Grid grid) {
    Random random = b.values.random();
    int reach = 1 << grid.type().bits() - 1;
    float[] scales = grid.scales().floats();
    return Values.filled(
        FLOAT32, layout.shape, i -> Values.nearTie(random, scales[layout.parameterOf(i)], reach));
  }

  private static void dequantize(Builder b) {
    Layout layout = Layout.any(b.draw);
    DataType type = b.draw.oneOf(UINT8, INT8, UINT16, INT16, UINT4, INT4, INT32);
    if (type == INT32) {
      String x = b.input(b.values.integers(INT32, -2_000_000_000, 2_000_000_000, layout.shape));
      String scale = b.constant(b.values.scales(1e-4, layout.parameters));
      b.finish(layout.describe(b.node("DequantizeLinear", x, scale)), FLOAT32);
      return;
    }
    Grid grid = grid(b, type, layout);
    NdArray values = b.values.quantized(type, layout.shape);
    String x = type.bits() == 8 ? b.input(values) : b.constant(values);
    String zeroPoint = b.draw.oneIn(5) ? "" : grid.zeroPoint();
    b.finish(layout.describe(b.node("DequantizeLinear", x, grid.scale(), zeroPoint)), FLOAT32);
  }

  private static void dynamic(Builder b) {
    int[] shape = {b.draw.extent(5), b.draw.extent(200)};
    NdArray x = b.values.floats(shape);
    if (b.draw.flip()) {
      // Fix the range, so that the scale is known and the other elements can sit on its ties.
      float peak = b.values.scales(4).floats()[0];
      Random random = b.values.random();
      x = Values.filled(FLOAT32, shape, i -> Values.nearTie(random, 2 * peak / 255, 127));
      x.floats()[0] = -peak;
      x.floats()[x.count() - 1] = peak;
    }
    b.finish(b.node("DynamicQuantizeLinear", b.input(x)), UINT8, FLOAT32, UINT8);
  }
}
