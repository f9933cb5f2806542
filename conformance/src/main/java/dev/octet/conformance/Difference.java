package dev.octet.conformance;

import dev.octet.internal.ir.Node;

/** Where Octet and ONNX Runtime first part. */
public final class Difference {
  private final Node node;
  private final String description;

  Difference(Node node, String description) {
    this.node = node;
    this.description = description;
  }

  /** Returns the node's name, which a model may leave empty. */
  public String nodeName() {
    return node.name();
  }

  /** Returns the node's operator, such as {@code Conv}. */
  public String operator() {
    return node.type();
  }

  /** Returns the node, how its values differ, and its operator's grade. */
  @Override
  public String toString() {
    return description;
  }
}
