package dev.octet.internal.op.shape;

import dev.octet.internal.op.Definition;
import java.util.List;

/** Operators that make, reshape and rearrange tensors. */
public final class ShapeOperators {
  private ShapeOperators() {}

  public static List<Definition> definitions() {
    return List.of();
  }
}
