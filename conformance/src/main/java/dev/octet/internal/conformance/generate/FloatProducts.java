package dev.octet.internal.conformance.generate;

import static dev.octet.DataType.FLOAT32;

import dev.octet.internal.ir.Node;
import java.util.List;

/** Cases of the float matrix products and convolutions. */
final class FloatProducts {
  private FloatProducts() {}

  static List<Family> families() {
    return List.of(
        new Family("MatMul", 4, FloatProducts::matMul),
        new Family("Gemm", 3, FloatProducts::gemm),
        new Family("FusedMatMul", 1, FloatProducts::fusedMatMul),
        new Family("Conv", 4, FloatProducts::conv),
        new Family("ConvTranspose", 1, FloatProducts::convTranspose));
  }

  private static void matMul(Builder b) {
    Product shapes = Product.batched(b.draw);
    int[] vector = {shapes.depth()};
    String left = b.input(b.values.floats(b.draw.oneIn(12) ? vector : shapes.left()));
    String right = b.operand(b.values.floats(b.draw.oneIn(12) ? vector : shapes.right()));
    b.finish(b.node("MatMul", left, right), FLOAT32);
  }

  private static Node transposable(Builder b, String operator, Product shapes) {
    boolean transposeLeft = b.draw.oneIn(4);
    boolean transposeRight = b.draw.flip();
    String left = b.input(b.values.floats(Product.transposed(shapes.left(), transposeLeft)));
    String right = b.operand(b.values.floats(Product.transposed(shapes.right(), transposeRight)));
    return b.node(operator, left, right)
        .with("transA", transposeLeft)
        .with("transB", transposeRight)
        .with("alpha", b.draw.oneOf(1f, 1f, 0.125f, 0.3f));
  }

  private static void gemm(Builder b) {
    Product shapes = Product.matrices(b.draw);
    Node node = transposable(b, "Gemm", shapes).with("beta", b.draw.oneOf(1f, 1f, 0f, 0.7f));
    if (!b.draw.oneIn(4)) {
      int[] bias = b.draw.broadcastTo(new int[] {shapes.rows(), shapes.columns()});
      node = node.withInput(2, b.operand(b.values.floats(bias)));
    }
    b.finish(node, FLOAT32);
  }

  private static void fusedMatMul(Builder b) {
    b.finish(transposable(b, Builder.MICROSOFT + "FusedMatMul", Product.batched(b.draw)), FLOAT32);
  }

  private static void conv(Builder b) {
    Convolution shapes = Convolution.any(b.draw);
    String x = b.input(b.values.floats(shapes.input()));
    String w = b.operand(b.values.floats(shapes.weights()));
    String bias = b.draw.flip() ? b.constant(b.values.floats(shapes.filters())) : "";
    b.finish(shapes.describe(b.node("Conv", x, w, bias)), FLOAT32);
  }

  private static void convTranspose(Builder b) {
    int groups = b.draw.between(1, 3);
    int channels = groups * b.draw.extent(12);
    int each = b.draw.extent(8);
    int[] kernel = b.draw.shape(2, 2, 4);
    int[] pads = {b.draw.below(kernel[0]), 0, 0, b.draw.below(kernel[1])};
    int[] image = Geometry.joined(b.draw.between(1, 2), channels, b.draw.shape(2, 2, 7));
    String x = b.input(b.values.normal(1, image));
    String w = b.operand(b.values.normal(1, Geometry.joined(channels, each, kernel)));
    String bias = b.draw.flip() ? b.constant(b.values.normal(1, groups * each)) : "";
    b.finish(
        b.node("ConvTranspose", x, w, bias)
            .with("group", groups)
            .with("pads", pads)
            .with("strides", b.draw.shape(2, 2, 3)),
        FLOAT32);
  }
}
