package dev.octet.internal.op.nn;

import dev.octet.internal.op.Definition;
import java.util.List;

/** Float products, convolutions, pools and normalizations. */
public final class NeuralOperators {
  private NeuralOperators() {}

  public static List<Definition> definitions() {
    return List.of();
  }
}
