package dev.octet.internal.quantize.recovery;

import dev.octet.internal.ir.Constant;
import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.Node;
import dev.octet.internal.quantize.encode.Weight;
import dev.octet.internal.quantize.prepare.Subject;
import dev.octet.internal.tensor.NdArray;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Takes out of each layer's bias the mean error that its rounded weights cause. */
final class BiasCorrection {
  private final Subject subject;
  private final Map<String, Constant> corrected = new HashMap<>();

  BiasCorrection(Subject subject) {
    this.subject = subject;
  }

  /**
   * Returns a layer's own bias, or the constant that is added to its result, if that is its alone.
   */
  static Optional<String> bias(Layer layer, Subject subject) {
    return Optional.of(layer.node().hasInput(2) ? layer.node().input(2) : addend(layer, subject))
        .filter(
            name ->
                subject.isConstant(name)
                    && subject.hasOneUse(name)
                    && subject.shape(name).count() == layer.outputs());
  }

  void correct(Layer layer, Weight weight, Channels input) {
    String name = bias(layer, subject).orElse(null);
    if (name == null) {
      return;
    }
    float[] real = subject.constant(layer.use().tensor()).floats();
    float[] rounded = weight.dequantized();
    double[] means = IntStream.range(0, input.count()).mapToDouble(input::mean).toArray();
    NdArray bias = subject.constant(name).copy();
    for (int output = 0; output < layer.outputs(); output++) {
      int first = layer.firstChannel(output);
      double lost = 0;
      for (int channel = 0; channel < layer.depth(); channel++) {
        int at = layer.index(output, channel, 0);
        for (int tap = 0; tap < layer.taps(); tap++) {
          lost += (real[at + tap] - rounded[at + tap]) * means[first + channel];
        }
      }
      bias.floats()[output] += (float) lost;
    }
    corrected.put(name, Constant.of(bias));
  }

  int count() {
    return corrected.size();
  }

  /** The biases keep their names, so every decision that refers to them still holds. */
  Subject apply() {
    return corrected.isEmpty()
        ? subject
        : subject.withModel(subject.model().withGraph(apply(subject.model().graph())));
  }

  private Graph apply(Graph graph) {
    Map<String, Constant> constants = new LinkedHashMap<>(graph.initializers());
    constants.replaceAll(corrected::getOrDefault);
    return graph
        .withInitializers(constants)
        .withNodes(graph.nodes().stream().map(node -> node.mapSubgraphs(this::apply)).toList());
  }

  private static String addend(Layer layer, Subject subject) {
    String result = layer.node().output(0);
    if (layer.node().is("Conv")
        || !subject.hasOneUse(result)
        || !subject.consumers(result).get(0).is("Add")) {
      return "";
    }
    Node sum = subject.consumers(result).get(0);
    String other = sum.input(sum.input(0).equals(result) ? 1 : 0);
    return subject.rank(other) > 0 && subject.shape(other).dim(-1) == layer.outputs() ? other : "";
  }
}
