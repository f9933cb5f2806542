package dev.octet.internal.kernel.chain;

import dev.octet.internal.kernel.micro.PerColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a pass reads or writes.
 *
 * @param array only for {@link Kind#TENSOR} and {@link Kind#SAME_FOR_ALL}
 * @param offset for a strip, its number
 */
record Place(Kind kind, Object array, int offset, int step) {
  private static final Object NO_ARRAY = new float[0];

  static final Place ACCUMULATORS = new Place(Kind.ACCUMULATORS, NO_ARRAY, 0, 0);
  static final Place BYTE_STRIP = new Place(Kind.BYTE_STRIP, NO_ARRAY, 0, 0);

  /**
   * The strips of floats: two that take turns, one for the other operand, and one for narrow
   * results.
   */
  static final List<Place> STRIPS = List.of(strip(0), strip(1), strip(2), strip(3));

  enum Kind {
    ACCUMULATORS,

    /** A vector or two of columns by some rows, in the thread's own memory. */
    STRIP,
    BYTE_STRIP,

    /** Row {@code r} and column {@code c} lie at {@code offset + r * step + c}. */
    TENSOR,

    /** The same vectors for every row and column. */
    SAME_FOR_ALL
  }

  private static Place strip(int number) {
    return new Place(Kind.STRIP, NO_ARRAY, number, 0);
  }

  static Place tensor(Object array, int offset, int step) {
    return new Place(Kind.TENSOR, array, offset, step);
  }

  static Place of(PerColumn values) {
    return new Place(
        values.mask() == 0 ? Kind.SAME_FOR_ALL : Kind.TENSOR, values.values(), values.offset(), 0);
  }

  boolean isTensor() {
    return kind == Kind.TENSOR;
  }

  /** A record's own {@code equals} would make a new JVM stop to generate it. */
  boolean isSame(@Nullable Place other) {
    return other != null && kind == other.kind && array == other.array && offset == other.offset;
  }

  /** Returns whether a whole vector can be read at a row and column. */
  boolean holds(int row, int column, int lanes) {
    return kind != Kind.TENSOR
        || (long) offset + (long) row * step + column + lanes
            <= (array instanceof byte[] bytes ? bytes.length : ((float[]) array).length);
  }
}
