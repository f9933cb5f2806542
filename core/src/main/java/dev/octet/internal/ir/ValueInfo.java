package dev.octet.internal.ir;

import dev.octet.DataType;
import dev.octet.internal.tensor.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a file declares about a value.
 *
 * @param type {@link DataType#UNDEFINED} if none is declared or the value is not a tensor
 * @param dims null if not even the rank is declared
 */
public record ValueInfo(String name, DataType type, @Nullable List<Dim> dims, Extras extras) {
  /**
   * One declared extent.
   *
   * @param size negative unless the extent is fixed
   * @param symbol empty unless the extent is named
   */
  public record Dim(long size, String symbol, Extras extras) {
    public static Dim of(long size) {
      return new Dim(size, "", Extras.NONE);
    }

    public static Dim named(String symbol) {
      return new Dim(-1, symbol, Extras.NONE);
    }

    @Override
    public String toString() {
      return size >= 0 ? Long.toString(size) : symbol.isEmpty() ? "?" : symbol;
    }
  }

  public static ValueInfo of(String name, DataType type, Shape shape) {
    List<Dim> dims =
        shape.hasRank()
            ? Arrays.stream(shape.dims()).mapToObj(size -> Dim.of(Math.max(size, -1))).toList()
            : null;
    return new ValueInfo(name, type, dims, Extras.NONE);
  }

  /** Returns the declared shape, with named extents unknown. */
  public Shape shape() {
    if (dims == null) {
      return Shape.UNKNOWN;
    }
    long[] fixed = dims.stream().mapToLong(dim -> dim.size() < 0 ? 1 : dim.size()).toArray();
    int[] extents = Shape.checked(fixed).dims();
    Arrays.setAll(
        extents, axis -> dims.get(axis).size() < 0 ? Shape.UNKNOWN_EXTENT : extents[axis]);
    return Shape.of(extents);
  }

  /** Returns the type and extents as messages show them, such as {@code float32[N,3]}. */
  public String signature() {
    return dims == null
        ? type.toString()
        : dims.stream().map(Dim::toString).collect(Collectors.joining(",", type + "[", "]"));
  }

  public ValueInfo withName(String other) {
    return new ValueInfo(other, type, dims, extras);
  }

  public ValueInfo withType(DataType other) {
    return new ValueInfo(name, other, dims, extras);
  }
}
