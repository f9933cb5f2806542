package dev.octet.internal.ir;

import dev.octet.internal.tensor.NdArray;
import java.util.Arrays;

/**
 * A node's attribute.
 *
 * @param value a Long, Float, String, long[], float[], String[], Constant or Graph; a {@link
 *     Reference} inside a function; or {@link #OPAQUE} when all of it is in the extras
 */
public record Attribute(Object value, Extras extras) {
  /** Stands for a kind of value that no supported operator takes. */
  public static final Object OPAQUE = new Object();

  /** Names the attribute of the calling node that supplies the value. */
  public record Reference(String name) {}

  /** Takes the values listed above, and also Integer, Boolean, Double, int[] and NdArray. */
  public static Attribute of(Object value) {
    Object stored = value;
    if (value instanceof Integer number) {
      stored = number.longValue();
    } else if (value instanceof Boolean flag) {
      stored = flag ? 1L : 0L;
    } else if (value instanceof Double number) {
      stored = number.floatValue();
    } else if (value instanceof int[] numbers) {
      stored = Arrays.stream(numbers).asLongStream().toArray();
    } else if (value instanceof NdArray tensor) {
      stored = Constant.of(tensor);
    }
    return new Attribute(stored, Extras.NONE);
  }
}
