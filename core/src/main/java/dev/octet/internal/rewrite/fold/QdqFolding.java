package dev.octet.internal.rewrite.fold;

import dev.octet.internal.rewrite.Rule;
import java.util.List;

/** Turns an operator between DequantizeLinear and QuantizeLinear into its integer form. */
public final class QdqFolding {
  private QdqFolding() {}

  public static List<Rule> rules() {
    return List.of();
  }
}
