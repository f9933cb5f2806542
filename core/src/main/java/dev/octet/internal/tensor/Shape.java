package dev.octet.internal.tensor;

import dev.octet.OctetException;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A tensor's extents as far as they are known. A negative extent is unknown; those below {@link
 * #UNKNOWN_EXTENT} are symbols, and two equal symbols stand for the same number.
 */
public final class Shape {
  public static final int UNKNOWN_EXTENT = -1;

  /** The shape of which not even the rank is known. */
  public static final Shape UNKNOWN = new Shape(null);

  public static final Shape SCALAR = of();

  private final int @Nullable [] extents;

  private Shape(int @Nullable [] extents) {
    this.extents = extents;
  }

  public static Shape of(int... extents) {
    return new Shape(extents.clone());
  }

  /** Makes a known shape from numbers that a file or a tensor gave, refusing impossible ones. */
  public static Shape checked(long... extents) {
    int[] narrow = new int[extents.length];
    for (int axis = 0; axis < narrow.length; axis++) {
      if (extents[axis] < 0) {
        throw new OctetException(
            "the shape " + Arrays.toString(extents) + " has a negative extent");
      }
      if (extents[axis] > Budget.MAX_ELEMENTS) {
        throw tooLarge(Arrays.toString(extents));
      }
      narrow[axis] = (int) extents[axis];
    }
    product(narrow, 0, narrow.length);
    return new Shape(narrow);
  }

  public static Shape ofRank(int rank) {
    int[] extents = new int[rank];
    Arrays.fill(extents, UNKNOWN_EXTENT);
    return new Shape(extents);
  }

  public boolean hasRank() {
    return extents != null;
  }

  /** Returns whether the rank and every extent are known. */
  public boolean isKnown() {
    if (extents == null) {
      return false;
    }
    for (int extent : extents) {
      if (extent < 0) {
        return false;
      }
    }
    return true;
  }

  public int rank() {
    return ranked().length;
  }

  /** Turns an axis that may count from the end into an index, refusing one out of range. */
  public int axis(long axis) {
    return axis(axis, rank());
  }

  public static int axis(long axis, int rank) {
    if (axis < -rank || axis >= rank) {
      throw new OctetException("axis " + axis + " is out of range for rank " + rank);
    }
    return (int) (axis < 0 ? axis + rank : axis);
  }

  /** Returns an extent, negative if it is unknown. The axis may count from the end. */
  public int dim(int axis) {
    return ranked()[axis(axis)];
  }

  /** Returns a copy of the extents, negative where unknown. */
  public int[] dims() {
    return ranked().clone();
  }

  /** Returns an extent or throws {@link NotYetKnown}. The axis may count from the end. */
  public int size(int axis) {
    int extent = dim(axis);
    if (extent < 0) {
      throw new NotYetKnown();
    }
    return extent;
  }

  /** Returns a copy of the extents or throws {@link NotYetKnown}. */
  public int[] sizes() {
    if (!isKnown()) {
      throw new NotYetKnown();
    }
    return dims();
  }

  /** Returns the number of elements or throws {@link NotYetKnown}. */
  public int count() {
    return count(0, rank());
  }

  /** Returns the product of the extents from one axis up to, but not including, another. */
  public int count(int from, int to) {
    return product(ranked(), from, to);
  }

  /** Returns the distance in elements between neighbours along each axis. */
  public int[] strides() {
    int[] strides = new int[rank()];
    for (int axis = strides.length - 1, stride = 1; axis >= 0; axis--) {
      strides[axis] = stride;
      stride *= size(axis);
    }
    return strides;
  }

  public Shape with(int axis, int extent) {
    int[] changed = dims();
    changed[axis(axis)] = extent;
    return new Shape(changed);
  }

  public Shape slice(int from, int to) {
    return new Shape(Arrays.copyOfRange(ranked(), from, to));
  }

  public Shape concat(Shape other) {
    int[] joined = Arrays.copyOf(ranked(), rank() + other.rank());
    System.arraycopy(other.ranked(), 0, joined, rank(), other.rank());
    return new Shape(joined);
  }

  /** Returns the shape that both broadcast to by NumPy's rule, keeping symbols where it can. */
  public Shape broadcast(Shape other) {
    int[] result = new int[Math.max(rank(), other.rank())];
    for (int back = 1; back <= result.length; back++) {
      int mine = back <= rank() ? dim(-back) : 1;
      int theirs = back <= other.rank() ? other.dim(-back) : 1;
      if (mine == 1 || theirs == 1 || mine == theirs) {
        result[result.length - back] = mine == 1 ? theirs : mine;
      } else if (mine >= 0 && theirs >= 0) {
        throw new OctetException("the shapes " + this + " and " + other + " do not broadcast");
      } else {
        result[result.length - back] = Math.max(UNKNOWN_EXTENT, Math.max(mine, theirs));
      }
    }
    return new Shape(result);
  }

  private int[] ranked() {
    if (extents == null) {
      throw new NotYetKnown();
    }
    return extents;
  }

  private static int product(int[] extents, int from, int to) {
    long product = 1;
    for (int axis = from; axis < to; axis++) {
      if (extents[axis] < 0) {
        throw new NotYetKnown();
      }
      product = Math.min(product * extents[axis], Budget.MAX_ELEMENTS + 1L);
    }
    if (product > Budget.MAX_ELEMENTS) {
      throw tooLarge(Arrays.toString(extents));
    }
    return (int) product;
  }

  private static OctetException tooLarge(String shape) {
    return new OctetException(
        OctetException.Kind.LIMIT,
        "the shape " + shape + " is too large: a tensor holds fewer than 2^31 elements");
  }

  /** Returns whether the two are equal whatever their unknown extents turn out to be. */
  public boolean surelyEquals(Shape other) {
    return hasRank()
        && equals(other)
        && Arrays.stream(dims()).noneMatch(extent -> extent == UNKNOWN_EXTENT);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Shape shape && Arrays.equals(extents, shape.extents);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(extents);
  }

  @Override
  public String toString() {
    if (extents == null) {
      return "[...]";
    }
    return Arrays.stream(extents)
        .mapToObj(extent -> extent < 0 ? "?" : Integer.toString(extent))
        .collect(Collectors.joining(",", "[", "]"));
  }
}
