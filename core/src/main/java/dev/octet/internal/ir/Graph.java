package dev.octet.internal.ir;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A dataflow graph. Once normalized, its nodes are in dependency order and each name is written
 * once in the whole model.
 *
 * @param inputs those that also name an initializer are optional, with that as their default
 * @param annotations what the file declares about inner values
 */
public record Graph(
    String name,
    List<ValueInfo> inputs,
    List<ValueInfo> outputs,
    Map<String, Constant> initializers,
    List<Node> nodes,
    List<ValueInfo> annotations,
    Extras extras) {
  public Graph {
    inputs = List.copyOf(inputs);
    outputs = List.copyOf(outputs);
    initializers = ordered(initializers);
    nodes = List.copyOf(nodes);
    annotations = List.copyOf(annotations);
  }

  public static Graph of(
      List<ValueInfo> inputs,
      List<ValueInfo> outputs,
      Map<String, Constant> initializers,
      List<Node> nodes) {
    return new Graph("main", inputs, outputs, initializers, nodes, List.of(), Extras.NONE);
  }

  /** Copies a map in its own order, since the order decides the bytes of a written file. */
  static <V> Map<String, V> ordered(Map<String, V> map) {
    return map.isEmpty() ? Map.of() : Collections.unmodifiableMap(new LinkedHashMap<>(map));
  }

  public List<String> inputNames() {
    return inputs.stream().map(ValueInfo::name).toList();
  }

  /** Returns the names of this graph's own nodes, without those of its subgraphs. */
  public Set<String> nodeNames() {
    return nodes.stream().map(Node::name).collect(Collectors.toSet());
  }

  public List<String> outputNames() {
    return outputs.stream().map(ValueInfo::name).toList();
  }

  /** Returns the inputs that have no default. */
  public List<ValueInfo> requiredInputs() {
    return inputs.stream().filter(input -> !initializers.containsKey(input.name())).toList();
  }

  /** Returns the names that this graph itself gives a value. */
  public Set<String> definitions() {
    Set<String> defined = new LinkedHashSet<>(inputNames());
    defined.addAll(initializers.keySet());
    nodes.forEach(node -> defined.addAll(node.outputs()));
    defined.remove("");
    return defined;
  }

  /** Returns the names that it reads from enclosing graphs, in order of first use. */
  public List<String> captures() {
    Set<String> read = new LinkedHashSet<>();
    nodes.forEach(node -> read.addAll(node.reads()));
    read.addAll(outputNames());
    read.removeAll(definitions());
    read.remove("");
    return List.copyOf(read);
  }

  /** Returns the nodes of this graph and of all its subgraphs. */
  public List<Node> allNodes() {
    List<Node> all = new ArrayList<>();
    for (Node node : nodes) {
      all.add(node);
      node.subgraphs().forEach(graph -> all.addAll(graph.allNodes()));
    }
    return all;
  }

  public Graph withInputs(List<ValueInfo> other) {
    return new Graph(name, other, outputs, initializers, nodes, annotations, extras);
  }

  public Graph withOutputs(List<ValueInfo> other) {
    return new Graph(name, inputs, other, initializers, nodes, annotations, extras);
  }

  public Graph withInitializers(Map<String, Constant> other) {
    return new Graph(name, inputs, outputs, other, nodes, annotations, extras);
  }

  public Graph withNodes(List<Node> other) {
    return new Graph(name, inputs, outputs, initializers, other, annotations, extras);
  }

  public Graph withAnnotations(List<ValueInfo> other) {
    return new Graph(name, inputs, outputs, initializers, nodes, other, extras);
  }
}
