package dev.octet.internal.plan;

import dev.octet.internal.ir.Fact;
import dev.octet.internal.ir.Node;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import java.util.Map;

/**
 * A node with its weights packed and its names turned into indices.
 *
 * @param inputs the node's own and then its captures; {@link #ABSENT} for an omitted one
 */
record CompiledNode(
    StepInfo info,
    Operator operator,
    int[] inputs,
    int[] outputs,
    Map<String, Subgraph> subgraphs) {
  static final int ABSENT = -1;

  /**
   * A subgraph, which takes its captures as further inputs.
   *
   * @param captures where each lies among the node's inputs
   */
  record Subgraph(CompiledGraph graph, int[] captures) {}

  Node node() {
    return info.node();
  }

  /** Returns whether the step is handed this input's elements. */
  boolean takes(int input) {
    return inputs[input] != ABSENT && !operator.absorbs(input);
  }

  /** Refuses a node that names more outputs than its operator gave. */
  void checkOutputs(int given) {
    for (int i = given; i < outputs.length; i++) {
      Operator.check(outputs[i] == ABSENT, "it has no output %s", i);
    }
  }

  /** Returns the facts of the inputs, from those of the whole graph. */
  Inputs select(Fact[] facts) {
    Fact[] selected = new Fact[inputs.length];
    for (int i = 0; i < inputs.length; i++) {
      if (inputs[i] != ABSENT) {
        selected[i] = facts[inputs[i]];
      }
    }
    return new Inputs(selected);
  }
}
