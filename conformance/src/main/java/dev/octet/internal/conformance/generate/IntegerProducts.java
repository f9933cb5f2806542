package dev.octet.internal.conformance.generate;

import static dev.octet.DataType.FLOAT32;
import static dev.octet.DataType.INT32;
import static dev.octet.DataType.INT8;
import static dev.octet.DataType.UINT8;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.tensor.NdArray;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;

/** Cases of the matrix products and convolutions that sum in integers. */
final class IntegerProducts {
  private IntegerProducts() {}

  static List<Family> families() {
    return List.of(
        new Family("MatMulInteger", 3, IntegerProducts::matMulInteger),
        new Family("MatMulInteger-bursts", 3, IntegerProducts::bursts),
        new Family("ConvInteger", 3, b -> convInteger(b, Convolution.any(b.draw))),
        new Family("ConvInteger-3x3", 3, b -> convInteger(b, Convolution.threeByThree(b.draw))),
        new Family("QLinearMatMul", 4, IntegerProducts::qLinearMatMul),
        new Family("QLinearConv", 8, IntegerProducts::qLinearConv),
        new Family("QLinearConv-3x3", 2, IntegerProducts::threeByThree),
        new Family("QGemm", 3, IntegerProducts::qGemm),
        new Family("MatMulIntegerToFloat", 2, IntegerProducts::matMulIntegerToFloat),
        new Family("DynamicQuantizeMatMul", 3, IntegerProducts::dynamicQuantizeMatMul));
  }

  /** The pairings that ONNX Runtime has kernels for. */
  private record Pairing(DataType activations, DataType weights) {
    static Pairing any(Choices draw) {
      return draw.oneOf(
          new Pairing(UINT8, INT8),
          new Pairing(UINT8, INT8),
          new Pairing(UINT8, UINT8),
          new Pairing(INT8, INT8));
    }
  }

  private static void matMulInteger(Builder b) {
    Product shapes = Product.batched(b.draw);
    Pairing types = Pairing.any(b.draw);
    String left = b.input(b.values.quantized(types.activations, shapes.left()));
    String right = b.operand(b.values.quantized(types.weights, shapes.right()));
    String leftZero = optionalZeroPoint(b, types.activations);
    String rightZero = optionalZeroPoint(b, types.weights, shapes.parameterShape(b.draw));
    b.finish(b.node("MatMulInteger", left, right, leftZero, rightZero), INT32);
  }

  /**
   * Small values, which invite 16-bit sums, with a few rows and columns of one large value, whose
   * products all have one sign and overflow such sums soonest.
   */
  private static void bursts(Builder b) {
    int[] left = {b.draw.between(4, 40), b.draw.between(16, 400)};
    int[] right = {left[1], b.draw.between(8, 130)};
    int zeroPoint = b.draw.oneOf(0, 128);
    int loudRow = b.draw.below(left[0]);
    int loudColumn = b.draw.below(right[1]);
    int activation = b.draw.between(4, 255 - zeroPoint);
    int weight = b.draw.between(-128, 127);
    int sparseness = b.draw.oneOf(1, 2, 8);
    Random random = b.values.random();
    IntToDoubleFunction calm = i -> random.nextInt(sparseness) == 0 ? random.nextInt(4) : 0;
    NdArray x =
        Values.filled(
            UINT8,
            left,
            i -> zeroPoint + (i / left[1] == loudRow ? activation : calm.applyAsDouble(i)));
    NdArray w =
        Values.filled(
            INT8, right, i -> i % right[1] == loudColumn ? weight : random.nextInt(21) - 10);
    String zero = b.constant(NdArray.scalar(UINT8, zeroPoint));
    b.finish(b.node("MatMulInteger", b.input(x), b.operand(w), zero), INT32);
  }

  private static void convInteger(Builder b, Convolution shapes) {
    DataType activations = b.draw.oneOf(UINT8, INT8);
    DataType weights = b.draw.oneOf(INT8, UINT8);
    String x = b.input(b.values.quantized(activations, shapes.input()));
    String w = b.operand(b.values.quantized(weights, shapes.weights()));
    Node node =
        b.node(
            "ConvInteger", x, w, optionalZeroPoint(b, activations), optionalZeroPoint(b, weights));
    b.finish(shapes.describe(node), INT32);
  }

  private static String optionalZeroPoint(Builder b, DataType type, int... shape) {
    return b.draw.oneIn(5) ? "" : b.operand(b.values.zeroPoints(type, shape));
  }

  private static void qLinearMatMul(Builder b) {
    b.opsetAmong(13, 21);
    Product shapes = Product.batched(b.draw);
    Pairing types = Pairing.any(b.draw);
    Grid left = Grid.near(b, types.activations, 0.02);
    Grid right = Grid.near(b, types.weights, 0.01, shapes.parameterShape(b.draw));
    Grid result = resultGrid(b, left, right, shapes.depth());
    b.finish(
        b.node(
            "QLinearMatMul",
            b.input(b.values.quantized(left.type(), shapes.left())),
            left.scale(),
            left.zeroPoint(),
            b.operand(b.values.quantized(right.type(), shapes.right())),
            right.scale(),
            right.zeroPoint(),
            result.scale(),
            result.zeroPoint()),
        result.type());
  }

  private static void qLinearConv(Builder b) {
    Convolution shapes = Convolution.any(b.draw);
    Pairing types = Pairing.any(b.draw);
    int[] perChannel = b.draw.flip() ? new int[] {shapes.filters()} : new int[0];
    Grid x = Grid.near(b, types.activations, 0.02);
    Grid w = Grid.evenlyCentred(b, types.weights, 0.01, perChannel);
    Grid result = resultGrid(b, x, w, shapes.depth());
    Node node =
        b.node(
            "QLinearConv",
            b.input(b.values.quantized(x.type(), shapes.input())),
            x.scale(),
            x.zeroPoint(),
            b.operand(b.values.quantized(w.type(), shapes.weights())),
            w.scale(),
            w.zeroPoint(),
            result.scale(),
            result.zeroPoint(),
            optionalBias(b, shapes.filters()));
    b.finish(shapes.describe(node), result.type());
  }

  /** Centred weights keep within Winograd's bound, and these results seldom saturate. */
  private static void threeByThree(Builder b) {
    Convolution shapes = Convolution.threeByThree(b.draw);
    Grid x = Grid.near(b, b.draw.oneOf(UINT8, INT8), 0.02);
    Grid w = Grid.of(b, b.values.scales(0.01), NdArray.scalar(INT8, 0));
    Grid result = Grid.near(b, x.type(), x.step() * w.step() * 80 * Math.sqrt(shapes.depth()));
    Node node =
        b.node(
            "QLinearConv",
            b.input(
                b.values.integers(
                    x.type(), Values.least(x.type()), Values.most(x.type()), shapes.input())),
            x.scale(),
            x.zeroPoint(),
            b.operand(b.values.integers(INT8, -100, 100, shapes.weights())),
            w.scale(),
            w.zeroPoint(),
            result.scale(),
            result.zeroPoint(),
            b.constant(b.values.integers(INT32, -20_000, 20_000, shapes.filters())));
    b.finish(shapes.describe(node), result.type());
  }

  private static void qGemm(Builder b) {
    Product shapes = Product.matrices(b.draw);
    Pairing types = Pairing.any(b.draw);
    boolean transposeLeft = b.draw.oneIn(4);
    boolean transposeRight = b.draw.flip();
    Grid left = Grid.near(b, types.activations, 0.02);
    Grid right = Grid.near(b, types.weights, 0.01, shapes.parameterShape(b.draw));
    Node node =
        b.node(
                Builder.MICROSOFT + "QGemm",
                b.input(
                    b.values.quantized(
                        left.type(), Product.transposed(shapes.left(), transposeLeft))),
                left.scale(),
                left.zeroPoint(),
                b.operand(
                    b.values.quantized(
                        right.type(), Product.transposed(shapes.right(), transposeRight))),
                right.scale(),
                right.zeroPoint(),
                optionalBias(b, b.draw.broadcastTo(new int[] {shapes.rows(), shapes.columns()})))
            .with("transA", transposeLeft)
            .with("transB", transposeRight)
            .with("alpha", b.draw.oneOf(1f, 0.5f, 0.3f));
    if (b.draw.oneIn(3)) {
      b.finish(node, FLOAT32);
    } else {
      Grid result = resultGrid(b, left, right, shapes.depth());
      b.finish(node.withInput(7, result.scale()).withInput(8, result.zeroPoint()), result.type());
    }
  }

  private static String optionalBias(Builder b, int... shape) {
    int reach = b.draw.oneOf(0, 40, 20_000, 30_000_000);
    return reach == 0 ? "" : b.constant(b.values.integers(INT32, -reach, reach, shape));
  }

  /** Suits tiny operands, typical ones or the worst case, so that not all results saturate. */
  private static Grid resultGrid(Builder b, Grid left, Grid right, int depth) {
    double gain = b.draw.oneOf(2.0, 16.0, 40 * Math.sqrt(depth), 200.0 * depth);
    return Grid.near(b, left.type(), left.step() * right.step() * gain);
  }

  private static void matMulIntegerToFloat(Builder b) {
    Product shapes = Product.batched(b.draw);
    Pairing types = Pairing.any(b.draw);
    Grid left = Grid.near(b, types.activations, 0.02);
    Grid right = Grid.near(b, types.weights, 0.01, shapes.parameterShape(b.draw));
    b.finish(
        b.node(
            Builder.MICROSOFT + "MatMulIntegerToFloat",
            b.input(b.values.quantized(left.type(), shapes.left())),
            b.operand(b.values.quantized(right.type(), shapes.right())),
            left.scale(),
            right.scale(),
            left.zeroPoint(),
            right.zeroPoint(),
            b.draw.flip() ? b.constant(b.values.floats(shapes.columns())) : ""),
        FLOAT32);
  }

  private static void dynamicQuantizeMatMul(Builder b) {
    Product shapes = Product.batched(b.draw);
    Grid right = Grid.near(b, b.draw.oneOf(INT8, UINT8), 0.01, shapes.parameterShape(b.draw));
    b.finish(
        b.node(
            Builder.MICROSOFT + "DynamicQuantizeMatMul",
            b.input(b.values.floats(shapes.left())),
            b.operand(b.values.quantized(right.type(), shapes.right())),
            right.scale(),
            b.draw.oneIn(4) ? "" : right.zeroPoint(),
            b.draw.flip() ? b.constant(b.values.floats(shapes.columns())) : ""),
        FLOAT32);
  }
}
