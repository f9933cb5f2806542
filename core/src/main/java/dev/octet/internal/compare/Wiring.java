package dev.octet.internal.compare;

import dev.octet.internal.ir.Constant;
import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.Node;
import dev.octet.internal.op.QuantizationRule;
import dev.octet.internal.op.Registry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Who writes and who reads each value of a normalized graph, and how its integers are encoded. */
final class Wiring {
  /**
   * Where the scale of the result is among the inputs. The other QLinear operators have it at 3.
   */
  private static final Map<String, Integer> RESULT_SCALE =
      Map.of(
          "QuantizeLinear",
          1,
          "QLinearConv",
          6,
          "QLinearMatMul",
          6,
          "QLinearAdd",
          6,
          "QLinearMul",
          6,
          "QGemm",
          7,
          "QLinearWhere",
          7,
          "QLinearConcat",
          0);

  /** What follows these may have another shape in each model. */
  private static final Set<String> SELECTING =
      Set.of("NonZero", "NonMaxSuppression", "Unique", "Compress");

  private final Graph graph;
  private final Map<String, Node> producers = new HashMap<>();
  private final Map<String, List<Node>> consumers = new HashMap<>();
  private final Map<String, Encoding> encodings = new HashMap<>();
  private final Set<String> outputs = new HashSet<>();
  private final Set<String> varying = new HashSet<>();
  private final Set<String> selected = new HashSet<>();

  Wiring(Graph graph) {
    this.graph = graph;
    graph.outputs().forEach(output -> outputs.add(output.name()));
    graph.requiredInputs().forEach(input -> varying.add(input.name()));
    for (Node node : graph.nodes()) {
      List<String> reads = node.reads();
      node.outputs().forEach(output -> producers.put(output, node));
      reads.forEach(read -> consumers.computeIfAbsent(read, k -> new ArrayList<>()).add(node));
      if (!readsOnlyShape(node) && reads.stream().anyMatch(varying::contains)) {
        node.outputs().stream().filter(name -> !name.isEmpty()).forEach(varying::add);
      }
      if (SELECTING.contains(node.type()) || reads.stream().anyMatch(selected::contains)) {
        node.outputs().stream().filter(name -> !name.isEmpty()).forEach(selected::add);
      }
    }
    producers.remove("");
    for (Node node : graph.nodes()) {
      if (isComparable(node.output(0))) {
        declaredEncoding(node)
            .or(() -> encodingThatReadersAssume(node.output(0)))
            .ifPresent(encoding -> encodings.put(node.output(0), encoding));
      }
    }
  }

  static boolean readsOnlyShape(Node node) {
    return node.is("Shape") || node.is("Size");
  }

  static boolean quantizes(Node node) {
    return node.type().equals("QuantizeLinear");
  }

  static boolean dequantizes(Node node) {
    return node.type().equals("DequantizeLinear");
  }

  private Optional<Encoding> declaredEncoding(Node node) {
    if (RESULT_SCALE.containsKey(node.type()) || node.type().startsWith("QLinear")) {
      return Encoding.at(node, RESULT_SCALE.getOrDefault(node.type(), 3), graph);
    }
    return Registry.quantization(node).kind() == QuantizationRule.Kind.INHERITS_SCALE
        ? encoding(node.input(0))
        : Optional.empty();
  }

  private Optional<Encoding> encodingThatReadersAssume(String value) {
    return consumers(value).stream()
        .filter(
            node ->
                dequantizes(node)
                    || node.type().startsWith("QLinear")
                    || node.type().equals("QGemm"))
        .flatMap(node -> Encoding.at(node, node.inputs().indexOf(value) + 1, graph).stream())
        .findFirst();
  }

  Graph graph() {
    return graph;
  }

  Optional<Node> producer(String value) {
    return Optional.ofNullable(producers.get(value));
  }

  List<Node> consumers(String value) {
    return consumers.getOrDefault(value, List.of());
  }

  /** Returns the only node that reads the value's elements. */
  Optional<Node> soleConsumer(String value) {
    List<Node> readers = consumers(value).stream().filter(node -> !readsOnlyShape(node)).toList();
    return readers.size() == 1 ? Optional.of(readers.get(0)) : Optional.empty();
  }

  /** Returns the number below which the value's elements all act alike, or negative infinity. */
  float floor(String value) {
    return new HardSwish(this::consumers, outputs::contains, this::isNumber).floorOf(value);
  }

  private boolean isNumber(String value, float number) {
    Constant constant = graph.initializers().get(value);
    return constant != null
        && constant.type().isFloat()
        && constant.shape().count() == 1
        && constant.load().getDouble(0) == number;
  }

  Optional<Encoding> encoding(String value) {
    return Optional.ofNullable(encodings.get(value));
  }

  /** Returns whether a node computes the value from the samples, in a shape that they decide. */
  boolean isComparable(String value) {
    return varying.contains(value) && producers.containsKey(value) && !selected.contains(value);
  }
}
