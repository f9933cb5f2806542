package dev.octet.internal.quantize.report;

import dev.octet.Model;
import dev.octet.QuantizationReport.OutputError;
import dev.octet.Tensor;
import dev.octet.TensorInfo;
import dev.octet.internal.Bridge;
import dev.octet.internal.ir.ModelDef;
import dev.octet.internal.plan.Program;
import dev.octet.internal.plan.Settings;
import dev.octet.internal.quantize.recipe.Context;
import dev.octet.internal.tensor.NdArray;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;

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

  /** Returns the error of each float output over all the samples together. */
  public List<OutputError> of(ModelDef candidate) {
    List<Map<String, NdArray>> actual = run(candidate);
    Map<String, Sums> sums = new LinkedHashMap<>();
    for (int i = 0; i < samples.size(); i++) {
      Map<String, NdArray> outputs = actual.get(i);
      expected
          .get(i)
          .forEach(
              (name, values) -> {
                if (values.type().isFloat()) {
                  sums.computeIfAbsent(name, key -> new Sums())
                      .add(values, Objects.requireNonNull(outputs.get(name)));
                }
              });
    }
    return sums.entrySet().stream().map(entry -> entry.getValue().error(entry.getKey())).toList();
  }

  private List<Map<String, NdArray>> run(ModelDef definition) {
    if (samples.isEmpty()) {
      return List.of();
    }
    Model model = Bridge.model(definition);
    List<Map<String, NdArray>> results = new ArrayList<>();
    try (Program program = Program.compile(definition, Settings.of(context.session()))) {
      for (Map<String, NdArray> sample : samples) {
        Map<String, NdArray> inputs = convert(sample, model.inputs(), TensorInfo::quantize);
        results.add(convert(program.run(inputs), model.outputs(), TensorInfo::dequantize));
        context.progress().update("measuring the error", results.size(), samples.size());
      }
    }
    return results;
  }

  private static Map<String, NdArray> convert(
      Map<String, NdArray> values,
      List<TensorInfo> declared,
      BiFunction<TensorInfo, Tensor, Tensor> conversion) {
    Map<String, NdArray> converted = new LinkedHashMap<>(values);
    for (TensorInfo info : declared.stream().distinct().toList()) {
      NdArray value = values.get(info.name());
      if (value != null && info.isQuantized() && info.type().isInteger()) {
        converted.put(info.name(), Bridge.array(conversion.apply(info, Bridge.tensor(value))));
      }
    }
    return converted;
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
