package dev.octet.internal.quantize.write;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.quantize.encode.Decisions;
import dev.octet.internal.quantize.prepare.Subject;
import dev.octet.internal.quantize.select.IntegerForms;
import dev.octet.internal.quantize.select.Placement;
import dev.octet.internal.quantize.select.Slot;
import dev.octet.internal.quantize.select.Treatment;
import dev.octet.internal.tensor.Shape;
import java.util.Optional;
import java.util.Set;

/**
 * The patterns that ONNX Runtime's optimizer turns into graphs which it then cannot load, or in
 * which it quantizes weights that were to stay in float or leaves a quantized product in float.
 */
final class OptimizerTraps {
  private static final Set<String> ARITHMETIC = Set.of("Add", "Sub", "Mul", "Div");

  private OptimizerTraps() {}

  /** Returns whether a node must not read directly from this slot's DequantizeLinear. */
  static boolean afterDequantize(Placement placement, Node node, Slot slot) {
    if (slot.type().isFloat()) {
      return node.is("MatMul")
          || (node.is("Gemm") && !node.hasInput(2))
          || IntegerForms.movesBytes(node);
    }
    return (node.is("AveragePool") && !IntegerForms.hasQLinear(node))
        || movesInFloat(placement, node, slot);
  }

  /**
   * It adds a quantizer after a node that moves dequantized elements and has none. That crashes if
   * a subgraph reads the result. And from opset 21 the quantizer names its type, which it forgets
   * to change when it then turns int8 into uint8.
   */
  private static boolean movesInFloat(Placement placement, Node node, Slot slot) {
    Subject subject = placement.subject();
    boolean signed = slot.type() == DataType.INT8 && subject.model().opset() >= 21;
    return IntegerForms.movesBytes(node)
        && (placement.treatment(node).isEmpty()
            ? signed || subject.hasCaptures()
            : signed && beforeQuantize(placement, placement.slot(node, node.output(0))));
  }

  /** Returns whether this slot's QuantizeLinear must not read directly from the tensor's node. */
  static boolean beforeQuantize(Placement placement, Slot slot) {
    return slot.type().isFloat()
        || followsFloatClamps(placement, slot.tensor())
        || followsFloatWeights(placement, slot.tensor())
        || mayRepeatASharedValue(placement, slot.tensor())
        || mayIdleBeforeSubgraph(placement, slot.tensor());
  }

  /**
   * Where only idle nodes lie before an integer output, it gives their input the output's name, and
   * so takes that value from its other readers.
   */
  private static boolean mayRepeatASharedValue(Placement placement, String tensor) {
    Subject subject = placement.subject();
    if (!subject.recipe().quantizedIo() || !subject.isOutput(tensor)) {
      return false;
    }
    Optional<String> source = sourceIfIdle(placement, tensor);
    while (source.filter(subject::hasOneUse).isPresent()) {
      source = sourceIfIdle(placement, source.get());
    }
    return source
        .filter(name -> mayBeAlike(subject.shape(tensor), subject.shape(name)))
        .isPresent();
  }

  /** Returns the value that a tensor would repeat if its node changed nothing. */
  private static Optional<String> sourceIfIdle(Placement placement, String tensor) {
    Subject subject = placement.subject();
    Node node = subject.producer(tensor).orElse(null);
    if (node == null) {
      return Optional.empty();
    }
    boolean floatArithmetic =
        ARITHMETIC.contains(node.type())
            && placement.treatment(node).isEmpty()
            && node.inputs().stream().anyMatch(subject::isScalar);
    return isTransparent(node) || floatArithmetic
        ? node.inputs().stream().filter(name -> !subject.isConstant(name)).findFirst()
        : Optional.empty();
  }

  /** It crashes while it removes an idle node's quantizer that a subgraph reads. */
  private static boolean mayIdleBeforeSubgraph(Placement placement, String tensor) {
    Subject subject = placement.subject();
    return subject.isCaptured(tensor)
        && subject
            .producer(tensor)
            .flatMap(
                node ->
                    isClamped(placement, node)
                        ? subject.producer(node.input(0))
                        : Optional.of(node))
            .filter(node -> isTransparent(node) && placement.treatment(node).isPresent())
            .filter(node -> mayBeAlike(subject.shape(tensor), subject.shape(node.input(0))))
            .isPresent();
  }

  private static boolean isClamped(Placement placement, Node node) {
    return placement
        .treatment(node)
        .filter(how -> how.kind() == Treatment.Kind.CLAMPED)
        .isPresent();
  }

  private static boolean mayBeAlike(Shape first, Shape second) {
    return !first.isKnown() || !second.isKnown() || first.equals(second);
  }

  /** Returns whether it can look past a node, or drop one that changes nothing. */
  private static boolean isTransparent(Node node) {
    return node.is("Relu") || node.is("Clip") || IntegerForms.movesBytes(node);
  }

  /**
   * Returns whether it would run a product with a float result in float. It does so when a Relu or
   * Clip follows, unless that is a Relu which the next quantizer makes needless.
   */
  static boolean isHeldByClamp(Node product, Decisions decisions) {
    Subject subject = decisions.subject();
    Optional<Node> clamp =
        soleReader(product, subject).filter(node -> node.is("Relu") || node.is("Clip"));
    Optional<Node> next = clamp.flatMap(node -> soleReader(node, subject));
    if (next.isEmpty()) {
      return clamp.isPresent() && !subject.isOutput(clamp.get().output(0));
    }
    String clamped = clamp.orElseThrow().output(0);
    boolean quantizedNext =
        next.get().input(0).equals(clamped)
            && decisions
                .placement()
                .treatment(next.get())
                .filter(how -> how.inputs().contains(0))
                .isPresent();
    return !(quantizedNext
        && clamp.orElseThrow().is("Relu")
        && decisions.scale(next.get(), clamped).low() == 0);
  }

  private static Optional<Node> soleReader(Node node, Subject subject) {
    return Optional.of(node.output(0))
        .filter(subject::hasOneUse)
        .map(value -> subject.consumers(value).get(0));
  }

  /**
   * Between dequantized inputs and a quantizer it copes with one Relu, but not always with a Clip.
   */
  private static boolean followsFloatClamps(Placement placement, String tensor) {
    Subject subject = placement.subject();
    int relus = 0;
    boolean clipped = false;
    // An integer output of the model is quantized even if a float node writes it.
    boolean onlyAtTheEdge = subject.producer(tensor).flatMap(placement::treatment).isEmpty();
    for (String value = tensor;
        placement.produced(value).isEmpty() || (onlyAtTheEdge && value.equals(tensor)); ) {
      Node node = subject.producer(value).orElse(null);
      if (node == null || !(value.equals(tensor) || subject.hasOneUse(value))) {
        return false;
      }
      if (!isTransparent(node)) {
        boolean readsDequantized =
            placement.treatment(node).isPresent() || placement.produced(node.input(0)).isPresent();
        return readsDequantized && (clipped || relus > 1);
      }
      relus += node.is("Relu") ? 1 : 0;
      clipped |= node.is("Clip");
      value = node.input(0);
    }
    return false;
  }

  /**
   * It quantizes the weights of a Conv, ConvTranspose or Gemm whose input and result are quantized.
   * Before that it folds constants into the layer, and makes a Gemm of a MatMul and an Add.
   */
  private static boolean followsFloatWeights(Placement placement, String tensor) {
    Subject subject = placement.subject();
    Node node = subject.producer(tensor).orElse(null);
    boolean added = false;
    while (node != null && !Subject.isProduct(node)) {
      added |= node.is("Add");
      node =
          foldedInput(node, subject)
              .filter(value -> subject.hasOneUse(value) && placement.produced(value).isEmpty())
              .flatMap(subject::producer)
              .orElse(null);
    }
    return node != null
        && (added || !node.is("MatMul"))
        && placement.treatment(node).isEmpty()
        && subject.isConstant(node.input(1))
        && comesDequantized(placement, node.input(0));
  }

  /** Returns the varying input of a node that it can fold away or look past. */
  private static Optional<String> foldedInput(Node node, Subject subject) {
    if (node.is("Add") || node.is("Mul")) {
      return node.inputs().stream().anyMatch(subject::isConstant)
          ? Optional.of(node.input(subject.isConstant(node.input(0)) ? 1 : 0))
          : Optional.empty();
    }
    return isTransparent(node) ? Optional.of(node.input(0)) : Optional.empty();
  }

  /** It carries a DequantizeLinear across the operators that only move elements. */
  private static boolean comesDequantized(Placement placement, String tensor) {
    String value = tensor;
    while (placement.produced(value).isEmpty()) {
      Node mover =
          placement.subject().producer(value).filter(IntegerForms::movesBytes).orElse(null);
      if (mover == null) {
        return false;
      }
      value = mover.input(0);
    }
    return true;
  }
}
