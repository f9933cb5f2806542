package dev.octet.conformance;

import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** A quick, seeded sample of what {@code conformance/kit sweep} runs at length. */
class GeneratedProperties {
  @Provide
  Arbitrary<Case> operators() {
    return Generators.operators();
  }

  @Provide
  Arbitrary<Case> graphs() {
    return Generators.graphs();
  }

  @Property(tries = 600, seed = "1")
  void operatorsMeetTheirGrade(@ForAll("operators") Case sample) {
    Conformance.assertWithinGrade(sample);
  }

  @Property(tries = 60, seed = "1")
  void graphsGiveTheSameBits(@ForAll("graphs") Case sample) {
    Conformance.assertSameBits(sample);
  }
}
