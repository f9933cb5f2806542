package dev.octet.internal.conformance.generate;

import dev.octet.conformance.Case;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.jqwik.api.Shrinkable;
import net.jqwik.api.ShrinkingDistance;

/** A generated case that knows its simpler neighbours. */
public final class Generated implements Shrinkable<Case> {
  private static final int MOST_SHRINKING_TRIES = 1000;

  private final Family family;
  private final Choices choices;
  private final Case value;

  Generated(Family family, Choices choices) {
    this.family = family;
    this.choices = choices;
    Builder builder = new Builder(choices);
    family.recipe().accept(builder);
    this.value = builder.build(family.name());
  }

  @Override
  public Case value() {
    return value;
  }

  @Override
  public Stream<Shrinkable<Case>> shrink() {
    return simpler().map(candidate -> candidate);
  }

  @Override
  public ShrinkingDistance distance() {
    List<Integer> made = choices.made();
    return ShrinkingDistance.of(made.size(), made.stream().mapToLong(choice -> choice).sum());
  }

  /** Shrinks outside jqwik: returns the simplest case found that still fails. */
  public Case smallest(Predicate<Case> fails) {
    Generated best = this;
    Iterator<Generated> candidates = simpler().iterator();
    for (int tries = 0; tries < MOST_SHRINKING_TRIES && candidates.hasNext(); tries++) {
      Generated candidate = candidates.next();
      if (fails.test(candidate.value)) {
        best = candidate;
        candidates = best.simpler().iterator();
      }
    }
    return best.value;
  }

  private Stream<Generated> simpler() {
    ShrinkingDistance own = distance();
    return choices.simplifications().toList().stream()
        .map(record -> new Generated(family, Choices.replay(record)))
        .filter(candidate -> candidate.distance().compareTo(own) < 0);
  }
}
