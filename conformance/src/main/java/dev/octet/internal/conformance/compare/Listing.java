package dev.octet.internal.conformance.compare;

import dev.octet.internal.ir.Constant;
import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.Node;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A graph as a few lines of text, for the message of a failed test. */
public final class Listing {
  private static final int MOST_NODES = 60;
  private static final int MOST_VALUES = 4;

  private Listing() {}

  public static String of(Graph graph) {
    String nodes =
        graph.nodes().stream()
            .limit(MOST_NODES)
            .map(node -> "\n  " + line(node, graph))
            .collect(Collectors.joining());
    String more = graph.nodes().size() > MOST_NODES ? "\n  ..." : "";
    return nodes + more + "\n  return " + String.join(", ", graph.outputNames());
  }

  private static String line(Node node, Graph graph) {
    Stream<String> inputs = node.inputs().stream().map(name -> operand(name, graph));
    Stream<String> attributes =
        node.attributes().entrySet().stream()
            .map(entry -> entry.getKey() + "=" + text(entry.getValue().value()));
    return Stream.concat(inputs, attributes)
        .collect(
            Collectors.joining(
                ", ", String.join(", ", node.outputs()) + " = " + node.type() + "(", ")"));
  }

  private static String operand(String name, Graph graph) {
    Constant constant = graph.initializers().get(name);
    return constant == null ? name : text(constant);
  }

  private static String text(Object value) {
    if (value instanceof Constant constant) {
      boolean brief = constant.shape().count() <= MOST_VALUES;
      String values = brief ? Arrays.toString(constant.load().toFloatArray()) : "";
      return constant.type()
          + (constant.shape().rank() == 0 ? "" : constant.shape().toString())
          + values;
    }
    if (value instanceof long[] numbers) {
      return Arrays.toString(numbers);
    }
    return value instanceof Number || value instanceof String ? value.toString() : "...";
  }
}
