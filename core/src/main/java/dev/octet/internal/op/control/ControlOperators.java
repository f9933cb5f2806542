package dev.octet.internal.op.control;

import dev.octet.internal.op.Definition;
import java.util.List;

/** Operators that run subgraphs. */
public final class ControlOperators {
  private ControlOperators() {}

  public static List<Definition> definitions() {
    return List.of();
  }
}
