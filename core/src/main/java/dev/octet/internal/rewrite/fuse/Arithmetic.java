package dev.octet.internal.rewrite.fuse;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.rewrite.GraphView;
import java.util.Optional;
import java.util.function.Predicate;

/** Reads the elementwise arithmetic that exporters spell fused operators with. */
final class Arithmetic {
  private Arithmetic() {}

  /** Returns whether a value is a float32 constant of one element, near the given number. */
  static boolean isAbout(String name, float expected, GraphView graph) {
    return number(name, graph)
        .filter(value -> Math.abs(value - expected) <= 1e-8 + 1e-5 * Math.abs(expected))
        .isPresent();
  }

  static Optional<Float> number(String name, GraphView graph) {
    return graph
        .scalar(name)
        .filter(value -> value.type() == DataType.FLOAT32)
        .map(value -> value.floats()[0]);
  }

  /** Returns the operand of a commutative node that stands beside one that passes the test. */
  static Optional<String> besides(Node node, Predicate<String> test) {
    if (test.test(node.input(1))) {
      return Optional.of(node.input(0));
    }
    return test.test(node.input(0)) ? Optional.of(node.input(1)) : Optional.empty();
  }

  /** Returns the operand of a commutative node other than the given one. */
  static String other(Node node, String operand) {
    return node.input(node.input(0).equals(operand) ? 1 : 0);
  }

  /** Returns the operand's producer of the given type that this node alone reads. */
  static Optional<Node> operand(Node node, String type, GraphView graph) {
    return graph
        .soleProducer(node.input(0), type)
        .or(() -> graph.soleProducer(node.input(1), type));
  }
}
