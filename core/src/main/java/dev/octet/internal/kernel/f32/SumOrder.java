package dev.octet.internal.kernel.f32;

/**
 * The order in which ONNX Runtime adds the terms of a matrix product.
 *
 * @param block for {@link Kind#BLOCKS}, the terms in each chain of fused multiply-adds
 */
public record SumOrder(Kind kind, int block) {
  /** The order when the right operand is a two-dimensional constant of the model. */
  public static final SumOrder STORED = new SumOrder(Kind.BLOCKS, 256);

  private static final int BLOCK = 128;
  private static final int NARROWEST = 16;

  /** The schemes. */
  public enum Kind {
    /** A chain from zero for each block of terms; the chains are then added in turn. */
    BLOCKS,
    /** With one vector operand: rounded products, added four at a time. */
    FOURS,
    /** With one vector operand: rounded products in eight lanes, then a tree. */
    LANES,
    /** The same, where the outputs of all batches count as one vector. */
    STACKED_LANES
  }

  /**
   * Returns the order for an m×k by k×n product whose right operand is computed.
   *
   * @param unscaled whether alpha is 1, and beta 0 or 1
   */
  public static SumOrder computed(
      int m, int n, int k, boolean transposedLeft, boolean transposedRight, boolean unscaled) {
    if (unscaled && m == 1 && !transposedLeft) {
      return new SumOrder(transposedRight ? Kind.LANES : Kind.FOURS, k);
    }
    if (unscaled && n == 1 && (!transposedRight || k == 1)) {
      return new SumOrder(transposedLeft ? Kind.FOURS : Kind.LANES, k);
    }
    return transposedLeft ? new SumOrder(Kind.BLOCKS, BLOCK) : blocks(n, k);
  }

  /** Returns the blocks for a computed right operand, which deepen as it gets narrower. */
  static SumOrder blocks(int n, int k) {
    int block = BLOCK;
    for (int width = BLOCK / 2; n < k && n <= width && width >= NARROWEST; width /= 2) {
      block *= 2;
    }
    return new SumOrder(Kind.BLOCKS, block);
  }

  /** Returns this order for batches whose rows ONNX Runtime stacks into one left operand. */
  public SumOrder stacked() {
    return kind == Kind.LANES ? new SumOrder(Kind.STACKED_LANES, block) : this;
  }
}
