package dev.octet.internal.quantize.search;

import dev.octet.Model;
import dev.octet.OctetException;
import dev.octet.QuantizationReport;
import dev.octet.internal.Bridge;
import dev.octet.internal.ir.ModelDef;
import dev.octet.internal.quantize.Outcome;
import dev.octet.internal.quantize.Pipeline;
import dev.octet.internal.quantize.calibrate.Evidence;
import dev.octet.internal.quantize.recipe.Context;
import dev.octet.internal.quantize.recipe.Option;
import dev.octet.internal.quantize.recipe.Options;
import dev.octet.internal.quantize.recipe.Recipe;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Quantizes, and holds the result to the recipe's limits on accuracy. */
public final class Tuner {
  private Tuner() {}

  public static Outcome quantize(
      ModelDef model, Recipe recipe, Evidence evidence, Context context) {
    Options options = recipe.options();
    ToDoubleFunction<Model> score = context.score();
    boolean scored = options.has(Option.MAX_DROP) || options.has(Option.MAX_ABSOLUTE_DROP);
    if (scored && score == null) {
      throw new OctetException("--max-drop needs a way to score a model: give --labels");
    }
    if (options.has(Option.MIN_SQNR) && evidence.samples().isEmpty()) {
      throw new OctetException("--min-sqnr needs samples: give --data");
    }
    Outcome outcome = new Pipeline(model, recipe, evidence, context).run();
    List<String> findings = new ArrayList<>();
    boolean met = true;
    if (options.has(Option.MIN_SQNR)) {
      double worst =
          outcome.report().errors().stream()
              .mapToDouble(QuantizationReport.OutputError::sqnrDb)
              .min()
              .orElse(Double.POSITIVE_INFINITY);
      double least = options.get(Option.MIN_SQNR, 0.0);
      met = worst >= least;
      findings.add(String.format(Locale.ROOT, "SQNR %.1f dB, limit %.1f dB", worst, least));
    }
    if (scored && score != null) {
      double reference = score.applyAsDouble(Bridge.model(model));
      double reached = score.applyAsDouble(Bridge.model(outcome.model()));
      double allowed =
          Math.min(
              options
                  .find(Option.MAX_DROP)
                  .map(share -> share * Math.abs(reference))
                  .orElse(Double.MAX_VALUE),
              options.get(Option.MAX_ABSOLUTE_DROP, Double.MAX_VALUE));
      met &= reached >= reference - allowed;
      findings.add(
          String.format(
              Locale.ROOT,
              "score %.4f, float %.4f, limit %.4f",
              reached,
              reference,
              reference - allowed));
    }
    if (findings.isEmpty()) {
      return outcome;
    }
    String summary = (met ? "met: " : "not met: ") + String.join("; ", findings);
    return new Outcome(
        outcome.model(),
        outcome.report().withSearch(new QuantizationReport.Search(met, 1, summary)),
        outcome.recipe());
  }
}
