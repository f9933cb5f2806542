package dev.octet.internal.kernel.micro;

import java.util.Arrays;

/**
 * A float for each column: {@code values[offset + (column & mask)]}. With a mask of zero all
 * columns share one number, which is spelled out as a pair of vectors.
 */
public record PerColumn(float[] values, int offset, int mask) {
  public static final PerColumn ONE = all(1);

  /** Adding minus zero changes nothing, not even a sign. */
  public static final PerColumn NOTHING = all(-0f);

  public static PerColumn of(float[] values, int offset) {
    return new PerColumn(values, offset, -1);
  }

  public static PerColumn all(float value) {
    float[] values = new float[2 * MicroKernels.MOST_LANES];
    Arrays.fill(values, value);
    return new PerColumn(values, 0, 0);
  }

  public int index(int column) {
    return offset + (column & mask);
  }

  public float at(int column) {
    return values[index(column)];
  }

  /** Returns whether a vector can be read from a column on. */
  boolean holds(int column, int lanes) {
    return index(column) + lanes <= values.length;
  }
}
