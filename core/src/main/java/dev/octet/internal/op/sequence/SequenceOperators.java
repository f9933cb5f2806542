package dev.octet.internal.op.sequence;

import dev.octet.internal.op.Definition;
import java.util.List;

/** Recurrent layers, attention and embeddings. */
public final class SequenceOperators {
  private SequenceOperators() {}

  public static List<Definition> definitions() {
    return List.of();
  }
}
