package dev.octet.internal.ir;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A whole model, as the public {@code Model} holds it.
 *
 * @param opsets the version imported for each domain
 */
public record ModelDef(
    long irVersion,
    Map<String, Integer> opsets,
    Graph graph,
    List<LocalFunction> functions,
    Map<String, String> metadata,
    String producerName,
    String producerVersion,
    Extras extras) {
  public ModelDef {
    opsets = Graph.ordered(opsets);
    functions = List.copyOf(functions);
    metadata = Graph.ordered(metadata);
  }

  /** Returns a model that imports the given standard opset and Microsoft's operators. */
  public static ModelDef of(Graph graph, int opset) {
    Map<String, Integer> opsets = new TreeMap<>(Map.of(Domains.ONNX, opset, Domains.MICROSOFT, 1));
    return new ModelDef(10, opsets, graph, List.of(), Map.of(), "octet", "", Extras.NONE);
  }

  /** Returns the version of the standard domain, or 0 if it is not imported. */
  public int opset() {
    return opsets.getOrDefault(Domains.ONNX, opsets.getOrDefault("ai.onnx", 0));
  }

  /** Returns the inputs a caller can set. Before IR 4, every weight had to be listed as one too. */
  public List<ValueInfo> callableInputs() {
    return irVersion < 4 ? graph.requiredInputs() : graph.inputs();
  }

  public ModelDef withGraph(Graph other) {
    return new ModelDef(
        irVersion, opsets, other, functions, metadata, producerName, producerVersion, extras);
  }

  public ModelDef withVersions(long otherIrVersion, Map<String, Integer> otherOpsets) {
    return new ModelDef(
        otherIrVersion,
        otherOpsets,
        graph,
        functions,
        metadata,
        producerName,
        producerVersion,
        extras);
  }

  public ModelDef withFunctions(List<LocalFunction> other) {
    return new ModelDef(
        irVersion, opsets, graph, other, metadata, producerName, producerVersion, extras);
  }

  public ModelDef withMetadata(Map<String, String> other) {
    return new ModelDef(
        irVersion, opsets, graph, functions, other, producerName, producerVersion, extras);
  }
}
