package dev.octet.internal.quantize.write;

import dev.octet.internal.ir.Node;
import dev.octet.internal.quantize.prepare.Subject;
import dev.octet.internal.quantize.select.IntegerForms;
import dev.octet.internal.quantize.select.Placement;
import dev.octet.internal.quantize.select.Slot;

/** The patterns that ONNX Runtime's optimizer turns into graphs which it then cannot load. */
final class OptimizerTraps {
  private OptimizerTraps() {}

  /** Returns whether a node must not read directly from this slot's DequantizeLinear. */
  static boolean afterDequantize(Node node, Slot slot) {
    if (slot.type().isFloat()) {
      return node.is("MatMul")
          || (node.is("Gemm") && !node.hasInput(2))
          || IntegerForms.movesBytes(node);
    }
    return node.is("AveragePool") && node.has("dilations");
  }

  /** Returns whether this slot's QuantizeLinear must not read directly from the tensor's node. */
  static boolean beforeQuantize(Placement placement, Slot slot) {
    return slot.type().isFloat() || followsFloatClamps(placement, slot.tensor());
  }

  /**
   * Between dequantized inputs and a quantizer it copes with one Relu, but not always with a Clip.
   */
  private static boolean followsFloatClamps(Placement placement, String tensor) {
    Subject subject = placement.subject();
    int relus = 0;
    boolean clipped = false;
    for (String value = tensor; placement.produced(value).isEmpty(); ) {
      Node node = subject.producer(value).orElse(null);
      if (node == null || !(value.equals(tensor) || subject.hasOneUse(value))) {
        return false;
      }
      if (!node.is("Relu") && !node.is("Clip") && !IntegerForms.movesBytes(node)) {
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
}
