package dev.octet.internal.quantize.write;

import dev.octet.internal.ir.Node;
import dev.octet.internal.quantize.encode.Decisions;
import dev.octet.internal.quantize.prepare.Subject;
import dev.octet.internal.quantize.select.IntegerForms;
import dev.octet.internal.quantize.select.Placement;
import dev.octet.internal.quantize.select.Slot;
import dev.octet.internal.tensor.Shape;
import java.util.Optional;

/**
 * The patterns that ONNX Runtime's optimizer turns into graphs which it then cannot load, or in
 * which it quantizes weights that were to stay in float or leaves a quantized product in float.
 */
final class OptimizerTraps {
  private OptimizerTraps() {}

  /** Returns whether a node must not read directly from this slot's DequantizeLinear. */
  static boolean afterDequantize(Node node, Slot slot) {
    if (slot.type().isFloat()) {
      return node.is("MatMul")
          || (node.is("Gemm") && !node.hasInput(2))
          || IntegerForms.movesBytes(node);
    }
    return node.is("AveragePool") && !IntegerForms.hasQLinear(node);
  }

  /** Returns whether this slot's QuantizeLinear must not read directly from the tensor's node. */
  static boolean beforeQuantize(Placement placement, Slot slot) {
    return slot.type().isFloat()
        || followsFloatClamps(placement, slot.tensor())
        || followsFloatWeights(placement, slot.tensor())
        || mayRepeatAnOutput(placement.subject(), slot.tensor());
  }

  /**
   * Where only idle nodes lie between two integer outputs, it removes them and the quantizers
   * around them, and so loses the first output.
   */
  private static boolean mayRepeatAnOutput(Subject subject, String tensor) {
    if (!subject.recipe().quantizedIo() || !subject.isOutput(tensor)) {
      return false;
    }
    Shape shape = subject.shape(tensor);
    Node node = subject.producer(tensor).orElse(null);
    while (node != null && isTransparent(node)) {
      String source = node.input(0);
      Shape other = subject.shape(source);
      if (subject.isOutput(source)) {
        return !shape.isKnown() || !other.isKnown() || shape.equals(other);
      }
      node = subject.producer(source).orElse(null);
    }
    return false;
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
