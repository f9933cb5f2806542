package dev.octet.internal.tensor;

import dev.octet.DataType;
import dev.octet.Limits;
import dev.octet.Limits.Bound;
import dev.octet.OctetException;

/** Checks demands against {@link Limits} and the heap, before they are met. */
public final class Budget {
  /** The longest array that every JVM will allocate. */
  public static final int MAX_ELEMENTS = Integer.MAX_VALUE - 8;

  private static final long MEBIBYTE = 1 << 20;

  private Budget() {}

  /**
   * Refuses an amount above its bound; {@code problem} reads like "subgraphs are nested too
   * deeply".
   */
  public static void check(Limits limits, Bound bound, long amount, String problem) {
    if (amount > limits.get(bound)) {
      throw new OctetException(
          OctetException.Kind.LIMIT,
          "%s: %s is above the limit %s of %s; raise that limit if you trust the file"
              .formatted(problem, amount, bound, limits.get(bound)));
    }
  }

  /** Refuses a tensor that is above the limit or could never fit the heap. */
  public static void checkTensor(Limits limits, DataType type, int elements) {
    long bytes = (long) elements * Storage.of(type).bytes();
    check(limits, Bound.TENSOR_BYTES, bytes, "the tensor is too large");
    checkMemory(limits, bytes);
  }

  /** Refuses a total that is above the limit or could never fit the heap. */
  public static void checkMemory(Limits limits, long bytes) {
    check(limits, Bound.MEMORY_BYTES, bytes, "the memory needed is too large");
    if (bytes > Runtime.getRuntime().maxMemory()) {
      throw heapTooSmall(bytes);
    }
  }

  /** Returns the failure that tells the user how much heap to ask for. */
  public static OctetException heapTooSmall(long neededBytes) {
    long heap = Runtime.getRuntime().maxMemory() / MEBIBYTE;
    // Collectors need room beyond the live data.
    long advised = Math.max(neededBytes / MEBIBYTE * 3 / 2 + 64, 2 * heap);
    return new OctetException(
        OctetException.Kind.LIMIT,
        "too large for the Java heap of %s MB; start Java with -Xmx%sm".formatted(heap, advised));
  }
}
