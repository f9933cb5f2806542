package dev.octet.internal.plan;

import dev.octet.internal.ir.Graph;
import dev.octet.internal.op.Target;
import dev.octet.internal.rewrite.AffineFolding;
import dev.octet.internal.rewrite.ConstantFolding;
import dev.octet.internal.rewrite.HalfPrecision;
import dev.octet.internal.rewrite.NoOperations;
import dev.octet.internal.rewrite.OpsetUpgrade;
import dev.octet.internal.rewrite.PadFolding;
import dev.octet.internal.rewrite.Rewriter;
import dev.octet.internal.rewrite.fold.QdqFolding;
import dev.octet.internal.rewrite.speed.SpeedRewrites;
import java.util.List;

/** The rewrites between a model as written and the graph that a session runs, in their order. */
final class Lowering {
  private Lowering() {}

  static Graph apply(Graph normalized, Settings settings) {
    Target target = settings.target();
    Graph graph =
        Rewriter.apply(normalized, List.of(OpsetUpgrade.TO_RUN, HalfPrecision::widen), target);
    if (settings.literal()) {
      return graph;
    }
    graph =
        Rewriter.apply(
            graph,
            List.of(
                ConstantFolding::forSession,
                NoOperations::dropout,
                NoOperations::cast,
                PadFolding::intoWindow,
                AffineFolding::intoConv),
            target);
    graph = Rewriter.apply(graph, QdqFolding.rules(), target);
    return SpeedRewrites.apply(graph, target);
  }
}
