package dev.octet.internal.op.elementwise;

import dev.octet.internal.op.Definition;
import java.util.List;

/** Operators that work on each element alone, or on broadcast pairs. */
public final class ElementwiseOperators {
  private ElementwiseOperators() {}

  public static List<Definition> definitions() {
    return List.of();
  }
}
