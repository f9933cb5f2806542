package dev.octet.internal.compare;

import dev.octet.Comparison;
import dev.octet.internal.ir.Node;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.Optional;
import java.util.Set;

/** How one layer has differed so far. */
final class LayerTally {
  private final Segment segment;
  private final Optional<Node> inputQuantizer;
  private final Optional<Encoding> encoding;
  private final Difference alone = new Difference();
  private final Difference soFar = new Difference();
  private final ValueHistogram histogram = new ValueHistogram();

  LayerTally(Segment segment, Wiring candidate) {
    this.segment = segment;
    inputQuantizer = segment.inputQuantizer(candidate);
    encoding =
        inputQuantizer
            .flatMap(node -> candidate.encoding(node.output(0)))
            .or(segment.end()::encoding);
  }

  Segment segment() {
    return segment;
  }

  /** Returns the candidate's value that the histogram counts, if it is not the layer's result. */
  Optional<String> roundedInput() {
    return inputQuantizer.map(node -> node.input(0));
  }

  void add(LayerRuns.Sample sample) {
    LayerRuns.Values values = sample.at(segment.end());
    Shape shape = values.candidate().shape();
    if (shape.equals(values.reference().shape()) && shape.equals(values.forced().shape())) {
      NdArray actual = segment.end().visible(values.candidate());
      alone.add(segment.end().visible(values.forced()), actual);
      soFar.add(segment.end().visible(values.reference()), actual);
      histogram.add(
          roundedInput()
              .map(name -> LayerRuns.get(sample.candidate(), name))
              .orElseGet(() -> segment.end().unrounded(values.reference())));
    }
  }

  /**
   * Damage earlier on can starve a layer of signal or flood it. Measuring against the stronger of
   * its usual and its present signal keeps it from being blamed for either.
   */
  double sqnrAlone() {
    return alone.sqnrBeside(soFar);
  }

  double sqnrSoFar() {
    return soFar.sqnr();
  }

  Comparison.Layer result(Set<String> referenceNodes) {
    Node node = segment.principal();
    String tensor = segment.end().reference();
    String original = node.name().replaceFirst("_quant$", "");
    String name = referenceNodes.contains(original) ? original : node.name();
    return new Comparison.Layer(
        name.isEmpty() ? tensor : name,
        node.type(),
        tensor,
        sqnrAlone(),
        sqnrSoFar(),
        histogram.result(roundedInput().orElse(tensor), encoding.flatMap(Encoding::range)));
  }
}
