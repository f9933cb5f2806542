package dev.octet.internal.conformance.generate;

import static dev.octet.DataType.BOOL;
import static dev.octet.DataType.FLOAT16;
import static dev.octet.DataType.FLOAT32;
import static dev.octet.DataType.FLOAT64;
import static dev.octet.DataType.INT16;
import static dev.octet.DataType.INT32;
import static dev.octet.DataType.INT64;
import static dev.octet.DataType.INT8;
import static dev.octet.DataType.UINT8;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.tensor.NdArray;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Cases of the operators that work element by element. */
final class Elementwise {
  private static final List<String> OF_ANY_FLOAT =
      List.of(
          "Erf",
          "Tanh",
          "Sigmoid",
          "Sqrt",
          "Abs",
          "Neg",
          "Floor",
          "Ceil",
          "Round",
          "Reciprocal",
          "Relu");
  private static final List<String> OF_FINITE_FLOATS =
      List.of("Sign", "HardSwish", "Softsign", "Softplus", "Elu", "Selu", "Atan", "Mish");
  private static final List<String> OF_MODERATE_FLOATS =
      List.of("Exp", "Sin", "Cos", "Tan", "Sinh", "Cosh", "Asinh");
  private static final List<String> OF_FRACTIONS = List.of("Log", "Asin", "Acos", "Atanh");
  private static final List<String> COMPARISONS =
      List.of("Equal", "Less", "LessOrEqual", "Greater", "GreaterOrEqual");

  private Elementwise() {}

  static List<Family> families() {
    List<Family> families = new ArrayList<>();
    OF_ANY_FLOAT.forEach(name -> families.add(unary(name, b -> b.values.anyFloats(row(b)))));
    OF_FINITE_FLOATS.forEach(name -> families.add(unary(name, b -> b.values.floats(row(b)))));
    OF_MODERATE_FLOATS.forEach(name -> families.add(unary(name, b -> b.values.normal(4, row(b)))));
    OF_FRACTIONS.forEach(name -> families.add(unary(name, b -> b.values.uniform(0, 1, row(b)))));
    for (String name : List.of("Add", "Sub", "Mul", "Div", "Min", "Max", "PRelu")) {
      families.add(new Family(name, 1, b -> b.finish(binary(b, name), FLOAT32)));
    }
    COMPARISONS.forEach(
        name -> families.add(new Family(name, 1, b -> b.finish(binary(b, name), BOOL))));
    families.add(new Family("Gelu", 2, Elementwise::gelu));
    families.add(new Family("BiasGelu", 1, b -> biased(b, "BiasGelu")));
    families.add(new Family("FastGelu", 1, b -> biased(b, "FastGelu")));
    families.add(new Family("QuickGelu", 1, b -> sloped(b, Builder.MICROSOFT + "QuickGelu")));
    families.add(new Family("LeakyRelu", 1, b -> sloped(b, "LeakyRelu")));
    families.add(new Family("HardSigmoid", 1, b -> sloped(b, "HardSigmoid")));
    families.add(new Family("Pow", 1, Elementwise::pow));
    families.add(new Family("Clip", 1, Elementwise::clip));
    families.add(new Family("Cast", 1, Elementwise::cast));
    return families;
  }

  private static int[] row(Builder b) {
    return new int[] {b.draw.extent(300)};
  }

  private static Family unary(String operator, Function<Builder, NdArray> input) {
    return new Family(
        operator, 1, b -> b.finish(b.node(operator, b.input(input.apply(b))), FLOAT32));
  }

  private static Node binary(Builder b, String operator) {
    int[] shape = b.draw.shape(0, 4, 7);
    boolean ieee = !List.of("Min", "Max", "PRelu").contains(operator);
    Function<int[], NdArray> contents = ieee ? b.values::anyFloats : b.values::floats;
    int[] leftShape = operator.equals("PRelu") ? shape : b.draw.broadcastTo(shape);
    String left = b.input(contents.apply(leftShape));
    return b.node(operator, left, b.operand(contents.apply(b.draw.broadcastTo(shape))));
  }

  private static void gelu(Builder b) {
    String operator = b.draw.oneOf("Gelu", Builder.MICROSOFT + "Gelu");
    b.finish(b.node(operator, b.input(b.values.anyFloats(row(b)))), FLOAT32);
  }

  private static void biased(Builder b, String operator) {
    int width = b.draw.extent(100);
    String x = b.input(b.values.floats(b.draw.extent(5), width));
    b.finish(b.node(Builder.MICROSOFT + operator, x, b.constant(b.values.floats(width))), FLOAT32);
  }

  private static void sloped(Builder b, String operator) {
    Node node = b.node(operator, b.input(b.values.floats(row(b))));
    b.finish(node.with("alpha", b.draw.oneOf(1f, 0.2f, 1 / 6f, 1.702f)), FLOAT32);
  }

  private static void pow(Builder b) {
    String x = b.input(b.values.anyFloats(row(b)));
    b.finish(b.node("Pow", x, b.scalar(b.draw.between(2, 3))), FLOAT32);
  }

  private static void clip(Builder b) {
    String x = b.input(b.values.anyFloats(row(b)));
    String least = b.draw.oneIn(4) ? "" : b.scalar(b.draw.oneOf(0.0, -1.5));
    String most = b.draw.oneIn(4) ? "" : b.scalar(b.draw.oneOf(6.0, 0.3));
    b.finish(b.node("Clip", x, least, most), FLOAT32);
  }

  /** Values stay within every type, since the specification leaves overflow undefined. */
  private static void cast(Builder b) {
    DataType[] types = {FLOAT32, FLOAT64, FLOAT16, INT64, INT32, INT16, INT8, UINT8, BOOL};
    NdArray real = b.values.uniform(0, 127, row(b));
    NdArray x = Values.filled(b.draw.oneOf(types), real.shape().sizes(), real::getDouble);
    DataType target = b.draw.oneOf(types);
    b.finish(b.node("Cast", b.input(x)).with("to", target.code()), target);
  }
}
