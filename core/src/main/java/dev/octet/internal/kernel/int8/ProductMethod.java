package dev.octet.internal.kernel.int8;

import org.jspecify.annotations.Nullable;

/** The ways to multiply on vector kernels. All give the same sums. */
public enum ProductMethod {
  /** Three sums in each double. */
  TRIPLES,
  /** The same, skipping zeros. */
  SPARSE,
  /** Sums in 16 bits. */
  NARROW,
  /** Sums in floats, which need no proof. */
  FLOATS,
  /** Up to three rows, on the packed bytes. */
  DIRECT;

  private static volatile @Nullable ProductMethod preferred;

  /**
   * Makes every product in this JVM use one method wherever it applies, or with null the quickest.
   * This serves while the other kernels are being compiled, and to test and time one method.
   */
  public static void prefer(@Nullable ProductMethod method) {
    preferred = method;
  }

  static @Nullable ProductMethod preferred() {
    return preferred;
  }
}
