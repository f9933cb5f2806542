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
  private static volatile boolean isRestricted;

  /**
   * Makes every product in this JVM use one method wherever it applies, or with null the quickest.
   * This serves to test and time one method.
   */
  public static void prefer(@Nullable ProductMethod method) {
    preferred = method;
  }

  /** Keeps products that have no preference to triples, while the other kernels are compiled. */
  public static void restrictToTriples(boolean restricts) {
    isRestricted = restricts;
  }

  static boolean isRestricted() {
    return isRestricted;
  }

  static @Nullable ProductMethod preferred() {
    ProductMethod chosen = preferred;
    return chosen == null && isRestricted ? TRIPLES : chosen;
  }
}
