package dev.octet.internal.op;

import dev.octet.internal.ir.Node;
import dev.octet.internal.op.control.ControlOperators;
import dev.octet.internal.op.elementwise.ElementwiseOperators;
import dev.octet.internal.op.index.IndexOperators;
import dev.octet.internal.op.nn.NeuralOperators;
import dev.octet.internal.op.quantized.QuantizedOperators;
import dev.octet.internal.op.reduce.ReduceOperators;
import dev.octet.internal.op.sequence.SequenceOperators;
import dev.octet.internal.op.shape.ShapeOperators;
import dev.octet.internal.op.signal.SignalOperators;
import dev.octet.internal.op.vision.VisionOperators;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every operator that Octet runs. */
public final class Registry {
  private static final Map<String, Definition> DEFINITIONS =
      Stream.of(
              ElementwiseOperators.definitions(),
              ShapeOperators.definitions(),
              IndexOperators.definitions(),
              ReduceOperators.definitions(),
              NeuralOperators.definitions(),
              QuantizedOperators.definitions(),
              VisionOperators.definitions(),
              SignalOperators.definitions(),
              SequenceOperators.definitions(),
              ControlOperators.definitions())
          .flatMap(List::stream)
          .collect(Collectors.toUnmodifiableMap(d -> key(d.domain(), d.type()), d -> d));

  private Registry() {}

  public static Optional<Definition> find(Node node) {
    return Optional.ofNullable(DEFINITIONS.get(key(node.domain(), node.type())));
  }

  public static Operator create(Node node, Target target) {
    return find(node)
        .orElseThrow(() -> Operator.unsupported("the operator"))
        .factory()
        .create(node, target);
  }

  public static QuantizationRule quantization(Node node) {
    return find(node).map(Definition::quantization).orElse(QuantizationRule.STAYS_FLOAT);
  }

  /** Returns all definitions, by domain and then by name. */
  public static List<Definition> all() {
    return List.copyOf(new TreeMap<>(DEFINITIONS).values());
  }

  private static String key(String domain, String type) {
    return domain + ' ' + type;
  }
}
