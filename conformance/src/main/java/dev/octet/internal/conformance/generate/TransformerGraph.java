package dev.octet.internal.conformance.generate;

import static dev.octet.DataType.FLOAT32;
import static dev.octet.DataType.INT8;
import static dev.octet.DataType.UINT8;

import dev.octet.DataType;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.ArrayList;
import java.util.List;

/** Random stacks of a transformer's parts, spelled out as exporters and dynamic quantizers do. */
final class TransformerGraph {
  private static final int MOST_BLOCKS = 5;

  private final Builder b;
  private final int batch;
  private final int tokens;
  private final int heads;
  private final int width;
  private final boolean quantized;

  private TransformerGraph(Builder b, int magnification) {
    this.b = b;
    b.opsetAmong(14, 17, 11);
    this.batch = b.draw.between(1, 2);
    this.tokens = magnification * b.draw.extent(20);
    this.heads = b.draw.between(1, 3);
    this.width = magnification * heads * b.draw.between(2, 16);
    this.quantized = !b.draw.oneIn(3);
  }

  static void any(Builder b) {
    new TransformerGraph(b, 1).grow();
  }

  /** Products large enough to be split between threads. */
  static void large(Builder b) {
    new TransformerGraph(b, 9).grow();
  }

  private void grow() {
    NdArray input = b.values.normal(1, batch, tokens, width);
    Shape varying = Shape.of(Shape.UNKNOWN_EXTENT, Shape.UNKNOWN_EXTENT, width);
    String x = b.input(input, b.draw.flip() ? input.shape() : varying);
    int blocks = 0;
    do {
      b.draw.startSection();
      x = block(x);
    } while (++blocks < MOST_BLOCKS && b.draw.below(3) > 0);
    b.draw.startSection();
    b.output(x, FLOAT32);
  }

  private String block(String x) {
    String y =
        switch (b.draw.below(4)) {
          case 0 -> linear(x, width, width);
          case 1 -> normalized(x);
          case 2 -> feedForward(x);
          default -> attention(x);
        };
    return switch (b.draw.below(3)) {
      case 0 -> y;
      case 1 -> b.call("Add", y, x);
      default -> normalized(b.call("Add", y, x));
    };
  }

  private String linear(String x, int depth, int columns) {
    return linears(x, depth, columns, 1).get(0);
  }

  /** Layers that read the same tensor share its DynamicQuantizeLinear. */
  private List<String> linears(String x, int depth, int columns, int count) {
    List<String> dynamic = List.of(b.fresh("q"), b.fresh("scale"), b.fresh("zero"));
    if (quantized) {
      b.add(b.node("DynamicQuantizeLinear", x).withOutputs(dynamic));
    }
    List<String> results = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String product =
          quantized
              ? integerProduct(dynamic, depth, columns)
              : b.call(
                  "MatMul", x, b.constant(b.values.normal(1 / Math.sqrt(depth), depth, columns)));
      results.add(b.draw.oneIn(5) ? product : biased(product, columns));
    }
    return results;
  }

  private String integerProduct(List<String> dynamic, int depth, int columns) {
    DataType type = b.draw.oneOf(INT8, UINT8);
    int[] perColumn = b.draw.flip() ? new int[] {columns} : new int[0];
    int middle = Values.least(type) + 128;
    Grid grid =
        Grid.of(
            b,
            b.values.scales(1 / Math.sqrt(depth) / 74, perColumn),
            Values.filled(type, perColumn, i -> middle));
    String weights =
        b.constant(b.values.integers(type, middle - 127, middle + 127, depth, columns));
    String sums =
        b.call("MatMulInteger", dynamic.get(0), weights, dynamic.get(2), grid.zeroPoint());
    return b.call("Mul", b.cast(sums, FLOAT32), b.call("Mul", dynamic.get(1), grid.scale()));
  }

  private String biased(String x, int columns) {
    String bias = b.constant(b.values.normal(0.3, columns));
    return b.draw.flip() ? b.call("Add", bias, x) : b.call("Add", x, bias);
  }

  private String normalized(String x) {
    String gain = b.constant(b.values.uniform(0.5, 1.5, width));
    String bias = b.constant(b.values.normal(0.3, width));
    float epsilon = b.draw.oneOf(1e-5f, 1e-12f);
    if (b.opset() >= 17) {
      return b.add(b.node("LayerNormalization", x, gain, bias).with("epsilon", epsilon));
    }
    String centred = b.call("Sub", x, mean(x));
    String variance = mean(b.call("Pow", centred, b.scalar(2)));
    String deviation = b.call("Sqrt", b.call("Add", variance, b.scalar(epsilon)));
    return b.call("Add", b.call("Mul", b.call("Div", centred, deviation), gain), bias);
  }

  private String mean(String x) {
    return b.add(b.node("ReduceMean", x).with("axes", new int[] {-1}));
  }

  private String feedForward(String x) {
    int hidden = 1 + b.draw.extent(64);
    String y = linear(x, width, hidden);
    return linear(b.draw.oneIn(4) ? b.call("Relu", y) : gelu(y), hidden, width);
  }

  private String gelu(String x) {
    String erf = b.call("Erf", b.call("Div", x, b.scalar(Math.sqrt(2))));
    String gate = b.call("Add", erf, b.scalar(1));
    return b.draw.flip()
        ? b.call("Mul", b.call("Mul", x, b.scalar(0.5)), gate)
        : b.call("Mul", b.call("Mul", x, gate), b.scalar(0.5));
  }

  private String attention(String x) {
    List<String> projections = linears(x, width, width, 3);
    String queries = split(projections.get(0), 0, 2, 1, 3);
    String keys = split(projections.get(1), 0, 2, 3, 1);
    String values = split(projections.get(2), 0, 2, 1, 3);
    String divisor = b.scalar(Math.sqrt((double) width / heads));
    String scores =
        b.draw.flip()
            ? b.call("MatMul", b.call("Div", queries, divisor), keys)
            : b.call("Div", b.call("MatMul", queries, keys), divisor);
    if (b.draw.flip()) {
      scores = b.call("Add", scores, b.input(b.values.uniform(-9, 0, batch, 1, 1, tokens)));
    }
    String mixed = b.call("MatMul", b.add(b.node("Softmax", scores).with("axis", 3)), values);
    String joined = b.call("Reshape", transposed(mixed, 0, 2, 1, 3), b.longs(0, 0, width));
    return linear(joined, width, width);
  }

  private String split(String x, int... order) {
    return transposed(b.call("Reshape", x, b.longs(0, 0, heads, width / heads)), order);
  }

  private String transposed(String x, int... order) {
    return b.add(b.node("Transpose", x).with("perm", order));
  }
}
