package dev.octet.internal.rewrite;

import dev.octet.internal.ir.Node;
import java.util.Optional;

/** Removes nodes that change nothing. */
public final class NoOperations {
  private NoOperations() {}

  /** Dropout, outside training and with its mask unread. */
  public static Optional<Patch> dropout(Node node, GraphView graph) {
    boolean idle =
        node.is("Dropout")
            && graph.uses(node.output(1)) == 0
            && (!node.hasInput(2)
                || graph.scalar(node.input(2)).filter(flag -> flag.getLong(0) == 0).isPresent());
    return idle ? Patch.bypass(node, node.input(0)) : Optional.empty();
  }

  /** A cast to the type that the value has. */
  public static Optional<Patch> cast(Node node, GraphView graph) {
    boolean idle = node.is("Cast") && node.getInt("to") == graph.fact(node.input(0)).type().code();
    return idle ? Patch.bypass(node, node.input(0)) : Optional.empty();
  }
}
