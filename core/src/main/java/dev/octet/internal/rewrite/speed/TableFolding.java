package dev.octet.internal.rewrite.speed;

import dev.octet.internal.ir.Domains;
import dev.octet.internal.ir.Node;
import dev.octet.internal.op.Evaluator;
import dev.octet.internal.op.QuantizationRule;
import dev.octet.internal.op.Registry;
import dev.octet.internal.op.quantized.QuantizedOperators;
import dev.octet.internal.rewrite.GraphView;
import dev.octet.internal.rewrite.Patch;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns elementwise steps that lead from one 8-bit tensor to another into a table, by running them
 * on all 256 values. HardSwish between a DequantizeLinear and a QuantizeLinear is one case.
 */
final class TableFolding {
  private static final int VALUES = 256;

  /** No activation takes more steps, and a longer search would make loading quadratic. */
  private static final int MOST_STEPS = 16;

  /** QLinearAdd is not among these, because its rounding depends on the operands' shapes. */
  private static final Set<String> ELEMENTWISE =
      Set.of(
          "QuantizeLinear",
          "DequantizeLinear",
          "Add",
          "Sub",
          "Mul",
          "Div",
          "Pow",
          "Min",
          "Max",
          "Clip",
          "PRelu",
          "com.microsoft.QLinearMul",
          "com.microsoft.QLinearSigmoid",
          "com.microsoft.QLinearLeakyRelu",
          "dev.octet." + QuantizedOperators.TABLE_LOOKUP);

  private final GraphView graph;

  /** The steps found so far, each after those that it reads. */
  private final Set<Node> steps = new LinkedHashSet<>();

  private final Set<String> sources = new HashSet<>();
  private int visits;

  private TableFolding(GraphView graph) {
    this.graph = graph;
  }

  static Optional<Patch> match(Node node, GraphView graph) {
    if (!isElementwise(node) || !Bytes.isByte(node.output(0), graph)) {
      return Optional.empty();
    }
    // Looking through 8-bit steps finds longer chains, but may also end at a second source.
    return new TableFolding(graph)
        .fold(node, true)
        .or(() -> new TableFolding(graph).fold(node, false));
  }

  private static boolean isElementwise(Node node) {
    return ELEMENTWISE.contains(node.qualifiedType())
        || Registry.quantization(node).kind() == QuantizationRule.Kind.LOOKUP_TABLE;
  }

  private Optional<Patch> fold(Node last, boolean passesBytes) {
    if (!collect(last, passesBytes) || sources.size() != 1 || steps.size() < 2) {
      return Optional.empty();
    }
    String source = sources.iterator().next();
    int rank = graph.rank(source);
    if (rank < 0 || rank != graph.rank(last.output(0))) {
      return Optional.empty();
    }
    Patch patch = new Patch(graph);
    String table = patch.constant(last.output(0) + "_table", tabulate(source, last.output(0)));
    return patch.finish(
        Node.of(QuantizedOperators.TABLE_LOOKUP, last.output(0), source, table)
            .withDomain(Domains.OCTET)
            .withName(last.name()));
  }

  /** Adds a step and those before it, and returns whether all start from 8-bit tensors. */
  private boolean collect(Node step, boolean passesBytes) {
    if (++visits > MOST_STEPS) {
      return false;
    }
    for (String input : step.inputs()) {
      if (input.isEmpty() || graph.scalar(input).isPresent() || isTable(step, input)) {
        continue;
      }
      Optional<Node> producer = graph.producer(input).filter(TableFolding::isElementwise);
      if (Bytes.isByte(input, graph) && (!passesBytes || producer.isEmpty())) {
        sources.add(input);
      } else if (producer.isEmpty() || !collect(producer.get(), passesBytes)) {
        return false;
      }
    }
    steps.add(step);
    return true;
  }

  private boolean isTable(Node step, String input) {
    return step.is(Domains.OCTET, QuantizedOperators.TABLE_LOOKUP)
        && input.equals(step.input(1))
        && graph.isConstant(input);
  }

  private NdArray tabulate(String source, String result) {
    NdArray all = NdArray.zeros(graph.fact(source).type(), Shape.of(VALUES));
    IntStream.range(0, VALUES).forEach(value -> all.setLong(value, value));
    Map<String, NdArray> values = new HashMap<>(Map.of(source, all));
    for (Node step : steps) {
      @Nullable NdArray[] inputs = new NdArray[step.inputs().size()];
      for (int i = 0; i < inputs.length; i++) {
        String name = step.input(i);
        inputs[i] =
            name.isEmpty() || values.containsKey(name)
                ? values.get(name)
                : graph.fact(name).value();
      }
      values.put(step.output(0), Evaluator.run(step, graph.target(), inputs)[0]);
    }
    return Objects.requireNonNull(values.get(result)).reshape(Shape.of(VALUES));
  }
}
