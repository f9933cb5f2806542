package dev.octet.internal.compare;

import dev.octet.internal.ir.Node;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Finds hard-swish in a graph. The quantizer cuts its input at the floor, so a comparison must not
 * count what lies below as error.
 *
 * @param consumers the nodes that read a tensor, in graph order
 * @param isOutput whether a tensor leaves the graph
 * @param isNumber whether a tensor is a constant that holds just this number
 */
public record HardSwish(
    Function<String, List<Node>> consumers,
    Predicate<String> isOutput,
    BiPredicate<String, Float> isNumber) {
  /** Hard-swish is zero from here down. */
  private static final float FLOOR = -3;

  /** Returns the value below which a tensor's elements all act alike, or negative infinity. */
  public float floorOf(String tensor) {
    return !isOutput.test(tensor) && isOnlyReaderOf(tensor) ? FLOOR : Float.NEGATIVE_INFINITY;
  }

  /**
   * Recognizes the operator and its two spellings, x * HardSigmoid(x) and x * Clip(x + 3, 0, 6).
   */
  private boolean isOnlyReaderOf(String tensor) {
    List<Node> readers = consumers.apply(tensor);
    if (readers.size() != 2) {
      return readers.size() == 1 && readers.get(0).is("HardSwish");
    }
    Node gate = readers.get(0);
    Node product = readers.get(1);
    if (gate.is("Add") && isNumber.test(gate.input(1), -FLOOR) && hasOneUse(gate.output(0))) {
      gate = consumers.apply(gate.output(0)).get(0);
    } else if (!gate.is("HardSigmoid")) {
      return false;
    }
    boolean shutsAtFloor =
        gate.is("Clip")
            ? isNumber.test(gate.input(1), 0f)
            : gate.is("HardSigmoid")
                && gate.input(0).equals(tensor)
                && gate.getFloat("alpha", 0.2f) * FLOOR + gate.getFloat("beta", 0.5f) < 1e-4;
    return shutsAtFloor
        && product.is("Mul")
        && product.inputs().contains(gate.output(0))
        && hasOneUse(gate.output(0));
  }

  private boolean hasOneUse(String tensor) {
    return consumers.apply(tensor).size() == 1 && !isOutput.test(tensor);
  }
}
