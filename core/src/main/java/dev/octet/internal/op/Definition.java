package dev.octet.internal.op;

import dev.octet.internal.ir.Domains;
import dev.octet.internal.ir.Node;

/**
 * Everything that Octet knows about one operator.
 *
 * @param since the first opset that has it. Factories see only its newest form of inputs and
 *     attributes, because older ones are upgraded first
 * @param acceptsAnyType whether it handles float16 and bfloat16 itself
 * @param isInteger whether its arithmetic is on quantized integers
 * @param note a limit worth stating in the table of operators, or empty
 */
public record Definition(
    String domain,
    String type,
    int since,
    Factory factory,
    QuantizationRule quantization,
    boolean acceptsAnyType,
    boolean isInteger,
    String note) {
  /** Parses a node's attributes, refusing invalid and unsupported ones. */
  @FunctionalInterface
  public interface Factory {
    Operator create(Node node, Target target);
  }

  public static Definition onnx(String type, int since, Factory factory) {
    return in(Domains.ONNX, type, since, factory);
  }

  public static Definition microsoft(String type, Factory factory) {
    return in(Domains.MICROSOFT, type, 1, factory);
  }

  /** Declares an operator that only rewrites produce. */
  public static Definition octet(String type, Factory factory) {
    return in(Domains.OCTET, type, 1, factory);
  }

  private static Definition in(String domain, String type, int since, Factory factory) {
    return new Definition(
        domain, type, since, factory, QuantizationRule.STAYS_FLOAT, false, false, "");
  }

  public Definition quantized(QuantizationRule rule) {
    return new Definition(domain, type, since, factory, rule, acceptsAnyType, isInteger, note);
  }

  public Definition anyType() {
    return new Definition(domain, type, since, factory, quantization, true, isInteger, note);
  }

  public Definition integer() {
    return new Definition(domain, type, since, factory, quantization, acceptsAnyType, true, note);
  }

  public Definition noting(String text) {
    return new Definition(
        domain, type, since, factory, quantization, acceptsAnyType, isInteger, text);
  }
}
