package dev.octet.internal.op.vision;

import dev.octet.internal.op.Definition;
import java.util.List;

/** Operators that resample images or select boxes. */
public final class VisionOperators {
  private VisionOperators() {}

  public static List<Definition> definitions() {
    return List.of();
  }
}
