package dev.octet.internal.quantize.report;

import dev.octet.QuantizationReport.OutputError;
import dev.octet.internal.ir.ModelDef;
import dev.octet.internal.quantize.calibrate.Samples;
import dev.octet.internal.quantize.recipe.Context;
import dev.octet.internal.tensor.NdArray;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Measures quantized models against the float model's outputs on a few samples. */
public final class Fidelity {
  private final List<Map<String, NdArray>> samples;
  private final Context context;
  private final List<Map<String, NdArray>> expected;

  public Fidelity(ModelDef reference, List<Map<String, NdArray>> samples, Context context) {
    this.samples = samples;
    this.context = context;
    expected = run(reference);
  }

  /** Measures one model on all samples, none of which it keeps. */
  public static List<OutputError> overAll(
      ModelDef reference, ModelDef candidate, Samples samples, Context context) {
    Map<String, Sums> sums = new LinkedHashMap<>();
    try (Runner wanted = new Runner(reference, context);
        Runner got = new Runner(candidate, context)) {
      samples.forEach(
          "measuring the error", sample -> add(sums, wanted.run(sample), got.run(sample)));
    }
    return errors(sums);
  }

  /** Returns the error of each float output over all the samples together. */
  public List<OutputError> of(ModelDef candidate) {
    List<Map<String, NdArray>> actual = run(candidate);
    Map<String, Sums> sums = new LinkedHashMap<>();
    for (int i = 0; i < samples.size(); i++) {
      add(sums, expected.get(i), actual.get(i));
    }
    return errors(sums);
  }

  private List<Map<String, NdArray>> run(ModelDef model) {
    if (samples.isEmpty()) {
      return List.of();
    }
    List<Map<String, NdArray>> results = new ArrayList<>();
    try (Runner runner = new Runner(model, context)) {
      for (Map<String, NdArray> sample : samples) {
        results.add(runner.run(sample));
        context.progress().update("measuring the error", results.size(), samples.size());
      }
    }
    return results;
  }

  private static void add(
      Map<String, Sums> sums, Map<String, NdArray> expected, Map<String, NdArray> actual) {
    expected.forEach(
        (name, values) -> {
          if (values.type().isFloat()) {
            sums.computeIfAbsent(name, key -> new Sums())
                .add(values, Objects.requireNonNull(actual.get(name)));
          }
        });
  }

  private static List<OutputError> errors(Map<String, Sums> sums) {
    return sums.entrySet().stream().map(entry -> entry.getValue().error(entry.getKey())).toList();
  }

  private static final class Sums {
    private double signal;
    private double noise;
    private double product;
    private double candidate;

    /** Where the shapes depend on the data and differ, what one side lacks counts as zero. */
    void add(NdArray expected, NdArray actual) {
      for (int i = 0; i < Math.max(expected.count(), actual.count()); i++) {
        double wanted = i < expected.count() ? expected.getDouble(i) : 0;
        double got = i < actual.count() ? actual.getDouble(i) : 0;
        if (Double.isFinite(wanted)) {
          signal += wanted * wanted;
          noise += (got - wanted) * (got - wanted);
          product += got * wanted;
          candidate += got * got;
        }
      }
    }

    OutputError error(String output) {
      if (noise == 0) {
        return new OutputError(output, Double.POSITIVE_INFINITY, 1);
      }
      if (!Double.isFinite(noise)) {
        return new OutputError(output, Double.NEGATIVE_INFINITY, 0);
      }
      double cosine = product == 0 ? 0 : product / Math.sqrt(signal * candidate);
      return new OutputError(output, 10 * StrictMath.log10(signal / noise), cosine);
    }
  }
}
