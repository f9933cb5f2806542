package dev.octet.internal.op.reduce;

import dev.octet.internal.op.Definition;
import java.util.List;

/** Operators that reduce or accumulate along axes. */
public final class ReduceOperators {
  private ReduceOperators() {}

  public static List<Definition> definitions() {
    return List.of();
  }
}
