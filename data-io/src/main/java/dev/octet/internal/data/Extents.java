package dev.octet.internal.data;

import dev.octet.internal.tensor.NdArray;
import java.util.Arrays;
import java.util.stream.Collectors;

/** Helps with shapes that may be too large for one tensor. */
final class Extents {
  private Extents() {}

  static long[] of(NdArray array) {
    return Arrays.stream(array.shape().sizes()).asLongStream().toArray();
  }

  static long[] insert(long[] shape, int axis, long extent) {
    long[] longer = new long[shape.length + 1];
    Arrays.setAll(longer, i -> i < axis ? shape[i] : i == axis ? extent : shape[i - 1]);
    return longer;
  }

  static long[] withoutFirst(long[] shape) {
    return Arrays.copyOfRange(shape, 1, shape.length);
  }

  static String text(long[] shape) {
    return Arrays.stream(shape)
        .mapToObj(extent -> extent < 0 ? "?" : Long.toString(extent))
        .collect(Collectors.joining(",", "[", "]"));
  }
}
