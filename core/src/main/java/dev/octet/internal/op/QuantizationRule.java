package dev.octet.internal.op;

import dev.octet.internal.ir.Node;

/** How an operator takes part in quantization. The quantizer and the QDQ folder both read it. */
public record QuantizationRule(Kind kind, WeightAxis weightAxis) {
  public static final QuantizationRule OWN_SCALE = unweighted(Kind.OWN_SCALE);
  public static final QuantizationRule INHERITS_SCALE = unweighted(Kind.INHERITS_SCALE);
  public static final QuantizationRule LOOKUP_TABLE = unweighted(Kind.LOOKUP_TABLE);
  public static final QuantizationRule STAYS_FLOAT = unweighted(Kind.STAYS_FLOAT);

  /** The ways to take part. */
  public enum Kind {
    /** Input 1 is a weight and input 2, if any, a bias: Conv, ConvTranspose, MatMul, Gemm. */
    WEIGHTED,
    /**
     * It has an integer form whose output gets its own scale: Add, Concat, AveragePool, Softmax.
     */
    OWN_SCALE,
    /** It only moves or selects elements of input 0, and runs on 8 bits: Reshape, MaxPool. */
    INHERITS_SCALE,
    /** Each output element is a function of the same element of input 0: Sigmoid, Relu. */
    LOOKUP_TABLE,
    /** It has no integer form. */
    STAYS_FLOAT
  }

  /** Finds the axis of a weight along which output channels lie. */
  @FunctionalInterface
  public interface WeightAxis {
    int of(Node node, int weightRank);
  }

  public static QuantizationRule weighted(WeightAxis axis) {
    return new QuantizationRule(Kind.WEIGHTED, axis);
  }

  private static QuantizationRule unweighted(Kind kind) {
    return new QuantizationRule(
        kind,
        (node, rank) -> {
          throw new IllegalStateException(node.type() + " has no weight");
        });
  }
}
