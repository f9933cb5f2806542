package dev.octet.internal.rewrite.speed;

import dev.octet.internal.ir.Graph;
import dev.octet.internal.op.Target;
import dev.octet.internal.rewrite.Rewriter;
import dev.octet.internal.rewrite.Rule;
import java.util.ArrayList;
import java.util.List;

/** The speed rewrites of float32 steps. */
final class FloatRewrites {
  private FloatRewrites() {}

  static Graph apply(Graph graph, Target target) {
    List<Rule> rules = new ArrayList<>(AttentionViews.rules());
    rules.addAll(FloatStages.rules());
    return Rewriter.apply(graph, rules, target);
  }
}
