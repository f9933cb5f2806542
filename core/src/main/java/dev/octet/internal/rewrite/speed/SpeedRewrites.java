package dev.octet.internal.rewrite.speed;

import dev.octet.internal.rewrite.Rule;
import java.util.List;

/** The rewrites that change no bit and serve only speed. They run last. */
public final class SpeedRewrites {
  private SpeedRewrites() {}

  public static List<List<Rule>> passes() {
    return List.of(
        List.of(CopiedExtents::match, TableFolding::match),
        List.of(ChannelsLast::match),
        List.of(IntegerStages::addend),
        FloatRewrites.rules());
  }
}
