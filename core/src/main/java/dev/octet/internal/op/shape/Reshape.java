package dev.octet.internal.op.shape;

import dev.octet.OctetException;
import dev.octet.internal.op.Extents;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.tensor.Shape;
import java.util.Arrays;
import java.util.List;

/** Gives the same elements another shape, in which -1 is inferred and 0 may copy an extent. */
record Reshape(boolean allowZero) implements Operator.View {
  @Override
  public List<Shape> shapes(Inputs in) {
    if (!in.hasValue(1) && in.shape(1).count() > 0) {
      return Extents.pendingRank(in.shape(1).count());
    }
    long[] wanted = Extents.integers(in, 1);
    Shape input = in.shape(0);
    // The input's extents that were not copied; they must multiply to what the rest does.
    int[] rest = input.hasRank() ? input.dims() : new int[] {Shape.UNKNOWN_EXTENT};
    int[] dims = new int[wanted.length];
    int inferred = -1;
    int given = 1;
    for (int axis = 0; axis < dims.length; axis++) {
      if (wanted[axis] == 0 && !allowZero) {
        require(!input.hasRank() || axis < rest.length, input, wanted);
        dims[axis] = input.hasRank() ? cancel(rest, axis) : Shape.UNKNOWN_EXTENT;
      } else if (wanted[axis] < 0) {
        require(wanted[axis] == -1 && inferred < 0, input, wanted);
        inferred = axis;
      } else {
        dims[axis] = Extents.checked(wanted[axis]);
        given = Extents.product(given, dims[axis]);
      }
    }
    if (inferred >= 0) {
      require(given > 0, input, wanted);
      dims[inferred] = quotient(rest, given);
    }
    Shape output = Shape.of(dims);
    require(!input.isKnown() || output.count() == input.count(), input, wanted);
    return List.of(output);
  }

  private static int cancel(int[] extents, int axis) {
    int extent = extents[axis];
    extents[axis] = 1;
    return extent;
  }

  private static int quotient(int[] extents, int divisor) {
    int known = Extents.product(Arrays.stream(extents).filter(extent -> extent >= 0).toArray());
    int unknown = Extents.product(Arrays.stream(extents).filter(extent -> extent < 0).toArray());
    return unknown == 1 || known % divisor == 0
        ? Extents.product(unknown, known / divisor)
        : Shape.UNKNOWN_EXTENT;
  }

  private static void require(boolean holds, Shape input, long[] wanted) {
    if (!holds) {
      throw new OctetException(
          "the shape " + input + " cannot be reshaped to " + Arrays.toString(wanted));
    }
  }
}
