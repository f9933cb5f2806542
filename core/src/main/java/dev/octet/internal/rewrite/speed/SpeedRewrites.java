package dev.octet.internal.rewrite.speed;

import dev.octet.internal.ir.Graph;
import dev.octet.internal.op.Target;
import dev.octet.internal.rewrite.Rewriter;
import java.util.List;

/** The rewrites that change no bit and serve only speed. They run last. */
public final class SpeedRewrites {
  private SpeedRewrites() {}

  public static Graph apply(Graph graph, Target target) {
    Graph tabulated = Rewriter.apply(graph, List.of(TableFolding::match), target);
    Graph transposed = Rewriter.apply(tabulated, List.of(ChannelsLast::match), target);
    Graph staged = Rewriter.apply(transposed, List.of(IntegerStages::addend), target);
    return FloatRewrites.apply(staged, target);
  }
}
