package dev.octet.internal.op.index;

import dev.octet.DataType;
import dev.octet.OctetException;
import dev.octet.internal.op.Extents;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Walk;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;

/** Reads the tensors that hold positions in other tensors. */
final class Indices {
  private Indices() {}

  /** Refuses a node whose second input does not hold indices, and returns the first's type. */
  static DataType dataType(Inputs in) {
    in.requireType(1, type -> type == DataType.INT32 || type == DataType.INT64);
    return in.type(0);
  }

  /** Returns an index that may count from the end, refusing one out of range. */
  static int at(NdArray indices, int position, int extent) {
    long index = indices.getLong(position);
    if (index < -extent || index >= extent) {
      throw new OctetException(
          "index " + index + " is out of range for an axis of " + extent + " elements");
    }
    return (int) (index < 0 ? index + extent : index);
  }

  /** Returns the row-major number of the slice that a tuple of indices names. */
  static int ofTuple(NdArray indices, int tuple, int[] extents) {
    int slice = 0;
    for (int axis = 0; axis < extents.length; axis++) {
      slice = slice * extents[axis] + at(indices, tuple * extents.length + axis, extents[axis]);
    }
    return slice;
  }

  /** Refuses indices that do not lie within the data along the axes that they do not index. */
  static void checkElementwise(Shape data, Shape indices, int axis) {
    if (!data.hasRank() || !indices.hasRank()) {
      return;
    }
    int indexed = data.axis(axis);
    boolean fits = data.rank() == indices.rank();
    for (int i = 0; fits && i < data.rank(); i++) {
      fits = i == indexed || data.dim(i) < 0 || indices.dim(i) <= data.dim(i);
    }
    Operator.check(fits, "indices of shape %s do not fit data of shape %s", indices, data);
  }

  /** Returns the walk over indices that follows the data (first) along all axes but one. */
  static Walk elementwise(Shape data, Shape indices, int axis) {
    int[] strides = data.strides();
    strides[data.axis(axis)] = 0;
    return new Walk(indices.sizes(), strides, indices.strides());
  }

  /** Returns the shape of the slices that tuples of indices name, after some shared axes. */
  static Shape ofSlices(Shape data, Shape indices, int shared) {
    Operator.check(
        shared >= 0
            && shared < indices.rank()
            && (long) shared + indices.size(-1) <= data.rank()
            && Extents.mayEqual(data.slice(0, shared), indices.slice(0, shared)),
        "indices of shape %s do not fit data of shape %s",
        indices,
        data);
    return indices
        .slice(0, indices.rank() - 1)
        .concat(data.slice(shared + indices.size(-1), data.rank()));
  }
}
