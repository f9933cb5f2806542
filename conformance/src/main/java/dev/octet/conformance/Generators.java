package dev.octet.conformance;

import dev.octet.internal.conformance.generate.Family;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** jqwik generators of valid models with inputs. Their cases shrink. */
public final class Generators {
  private Generators() {}

  /** Returns single operators over shapes, attributes, types, rounding ties and extremes. */
  public static Arbitrary<Case> operators() {
    return among(Family.operators());
  }

  /** Returns graphs with forks, residuals, mixed QDQ patterns and a transformer's fusions. */
  public static Arbitrary<Case> graphs() {
    return among(Family.graphs());
  }

  /** Returns cases of one of the {@link #names}, such as {@code QLinearConv}. */
  public static Arbitrary<Case> named(String name) {
    return among(List.of(Family.named(name)));
  }

  /** Returns the operators and the kinds of graph that have a generator. */
  public static List<String> names() {
    return Family.all().stream().map(Family::name).toList();
  }

  private static Arbitrary<Case> among(List<Family> families) {
    List<Family> weighted = Family.weighted(families);
    return Arbitraries.fromGenerator(
        random -> weighted.get(random.nextInt(weighted.size())).generate(random.nextLong()));
  }
}
