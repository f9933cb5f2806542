package dev.octet.internal.op.index;

import dev.octet.internal.op.Definition;
import java.util.List;

/** Operators that gather, scatter, search and sort. */
public final class IndexOperators {
  private IndexOperators() {}

  public static List<Definition> definitions() {
    return List.of();
  }
}
