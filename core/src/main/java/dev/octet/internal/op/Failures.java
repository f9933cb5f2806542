package dev.octet.internal.op;

import dev.octet.OctetException;
import dev.octet.internal.ir.Node;

/** Turns whatever stopped an operator into the one exception that leaves the API. */
public final class Failures {
  private Failures() {}

  /**
   * Names the node. Operators check what they can foresee; Java's own checks of bounds and casts
   * stop the other ways in which a malformed node can fail to fit its inputs.
   */
  public static OctetException at(Node node, RuntimeException failure) {
    OctetException reported =
        failure instanceof OctetException known
            ? known
            : new OctetException(
                "its inputs and attributes do not fit together (" + failure + ")", failure);
    return reported.at(node.describe());
  }
}
