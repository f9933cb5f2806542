package dev.octet.internal.conformance.compare;

import dev.octet.DataType;
import dev.octet.Model;
import dev.octet.OctetException;
import dev.octet.conformance.Case;
import dev.octet.internal.Bridge;
import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.Node;
import dev.octet.internal.ir.ValueInfo;
import dev.octet.internal.tensor.Shape;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds the first node that differs by running ever shorter beginnings of a graph. Making every
 * value an output instead would stop both engines from fusing, and hide the difference.
 */
public final class Bisection {
  /** The node with which a beginning of the graph first differs. */
  public record Finding(Node node, String description) {}

  private final Case sample;
  private final Function<Case, Trial> run;
  private final Graph graph;

  private Bisection(Case sample, Function<Case, Trial> run) {
    this.sample = sample;
    this.run = run;
    this.graph = Bridge.definition(sample.model()).graph();
  }

  public static Optional<Finding> firstDifference(Case sample, Function<Case, Trial> run) {
    Deviation whole = run.apply(sample).deviation();
    return whole.isNone()
        ? Optional.empty()
        : Optional.of(new Bisection(sample, run).search(whole));
  }

  private Finding search(Deviation whole) {
    if (graph.nodes().isEmpty()) {
      throw new OctetException("the model has no nodes, yet " + whole);
    }
    int agreeing = 0;
    List<Integer> lengths =
        new ArrayList<>(IntStream.rangeClosed(0, graph.nodes().size()).boxed().toList());
    int differing = lengths.size() - 1;
    Deviation found = whole;
    while (differing - agreeing > 1) {
      int middle = (agreeing + differing) / 2;
      Optional<Deviation> deviation = deviationOfFirst(lengths.get(middle));
      if (deviation.isEmpty()) {
        lengths.remove(middle);
        differing--;
      } else if (deviation.get().isNone()) {
        agreeing = middle;
      } else {
        differing = middle;
        found = deviation.get();
      }
    }
    return finding(graph.nodes().get(lengths.get(differing) - 1), found);
  }

  /** Returns nothing if ONNX Runtime cannot stop there, as at an int4 tensor. */
  private Optional<Deviation> deviationOfFirst(int count) {
    List<ValueInfo> frontier = frontier(count);
    if (frontier.isEmpty()) {
      return Optional.of(Deviation.NONE);
    }
    Graph beginning =
        graph
            .withNodes(graph.nodes().subList(0, count))
            .withOutputs(frontier)
            .withAnnotations(List.of());
    Model model = Bridge.model(Bridge.definition(sample.model()).withGraph(beginning));
    try {
      return Optional.of(run.apply(Case.of(sample.name(), model, sample.inputs())).deviation());
    } catch (OctetException e) {
      return Optional.empty();
    }
  }

  /** Returns what the first nodes compute from the inputs for the rest of the graph. */
  private List<ValueInfo> frontier(int count) {
    Set<String> wanted = new HashSet<>(graph.outputNames());
    graph.nodes().subList(count, graph.nodes().size()).forEach(node -> wanted.addAll(node.reads()));
    Set<String> varying = new LinkedHashSet<>(sample.inputs().keySet());
    for (Node node : graph.nodes().subList(0, count)) {
      if (node.reads().stream().anyMatch(varying::contains)) {
        varying.addAll(node.outputs());
        varying.remove("");
      }
    }
    return varying.stream()
        .filter(name -> wanted.contains(name) && !sample.inputs().containsKey(name))
        .map(name -> ValueInfo.of(name, DataType.UNDEFINED, Shape.UNKNOWN))
        .toList();
  }

  private Finding finding(Node node, Deviation deviation) {
    String group =
        graph.nodes().stream()
            .filter(
                earlier -> node.is("QuantizeLinear") && earlier.outputs().contains(node.input(0)))
            .map(earlier -> ", which may be fused with " + earlier.describe())
            .collect(Collectors.joining());
    Grade grade = Grade.of(node.type());
    String allowance = grade == Grade.EXACT ? "" : "; its grade is " + grade;
    return new Finding(node, "first at " + node.describe() + group + ": " + deviation + allowance);
  }
}
