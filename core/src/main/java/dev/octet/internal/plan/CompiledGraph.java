package dev.octet.internal.plan;

import dev.octet.Limits;
import dev.octet.internal.ir.Fact;
import dev.octet.internal.tensor.NdArray;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A graph that is ready to be planned for any input shapes, with its recent plans. */
final class CompiledGraph {
  /** Enough for every length of a short text; a plan that was dropped is quickly made again. */
  private static final int PLANS_KEPT = 128;

  private final List<CompiledNode> nodes;
  private final Fact[] facts;
  private final int[] inputs;
  private final int[] outputs;
  private final Limits limits;
  private final Map<List<Object>, Plan> plans = new LinkedHashMap<>(16, 0.75f, true);

  /** The facts are by index; those of constants that a step needs hold their values. */
  CompiledGraph(
      List<CompiledNode> nodes, Fact[] facts, int[] inputs, int[] outputs, Limits limits) {
    this.nodes = List.copyOf(nodes);
    this.facts = facts;
    this.inputs = inputs;
    this.outputs = outputs;
    this.limits = limits;
  }

  List<CompiledNode> nodes() {
    return nodes;
  }

  int[] inputs() {
    return inputs;
  }

  int[] outputs() {
    return outputs;
  }

  /** Returns the steps of this graph and of its subgraphs. */
  List<StepInfo> steps() {
    List<StepInfo> steps = new ArrayList<>();
    for (CompiledNode node : nodes) {
      steps.add(node.info());
      node.subgraphs().values().forEach(subgraph -> steps.addAll(subgraph.graph().steps()));
    }
    return steps;
  }

  Plan planFor(NdArray[] values) {
    // A record as the key would make a new JVM stop to generate its equals and hashCode.
    List<Object> signature = new ArrayList<>(2 * values.length);
    for (NdArray value : values) {
      signature.add(value.type());
      signature.add(value.shape());
    }
    Plan plan;
    synchronized (plans) {
      plan = plans.get(signature);
    }
    if (plan == null) {
      // Planning outside the lock may duplicate work, but holds up no other caller.
      Fact[] known = facts.clone();
      for (int i = 0; i < inputs.length; i++) {
        known[inputs[i]] = Fact.of(values[i].type(), values[i].shape());
      }
      plan = new Planner(this, known, limits).plan();
      synchronized (plans) {
        plans.put(signature, plan);
        if (plans.size() > PLANS_KEPT) {
          plans.remove(plans.keySet().iterator().next());
        }
      }
    }
    return plan;
  }
}
