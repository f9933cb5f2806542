package dev.octet.internal.ir;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Hands out value names that nothing else in a model has. */
public final class Names {
  private final Set<String> taken = new HashSet<>();
  private final Map<String, Integer> lastSuffix = new HashMap<>();

  /** Starts with every value name in a graph and its subgraphs taken. */
  public Names(Graph graph) {
    reserve(graph);
  }

  /** Returns the wish itself if it is free, and else the wish with a number. */
  public String fresh(String wish) {
    String name = wish;
    while (!taken.add(name)) {
      name = wish + "_" + lastSuffix.merge(wish, 1, Integer::sum);
    }
    return name;
  }

  private void reserve(Graph graph) {
    taken.add("");
    taken.addAll(graph.definitions());
    taken.addAll(graph.outputNames());
    for (Node node : graph.nodes()) {
      taken.addAll(node.inputs());
      node.subgraphs().forEach(this::reserve);
    }
  }
}
