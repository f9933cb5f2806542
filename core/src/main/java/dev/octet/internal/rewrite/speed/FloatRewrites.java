package dev.octet.internal.rewrite.speed;

import dev.octet.internal.rewrite.Rule;
import java.util.ArrayList;
import java.util.List;

/** The speed rewrites of float32 steps. */
final class FloatRewrites {
  private FloatRewrites() {}

  static List<Rule> rules() {
    List<Rule> rules = new ArrayList<>(AttentionViews.rules());
    rules.addAll(FloatStages.rules());
    return rules;
  }
}
