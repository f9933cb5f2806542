package dev.octet.internal.op.shape;

import dev.octet.DataType;
import dev.octet.OctetException;
import dev.octet.internal.ir.Node;
import dev.octet.internal.op.Extents;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.Arrays;
import java.util.List;

/** Adds elements at the ends of axes, or removes them. */
record Pad(Padding.Mode mode) implements Operator {
  private static final int PADS = 1;
  private static final int CONSTANT = 2;
  private static final int AXES = 3;

  static Pad create(Node node) {
    String name = node.getString("mode", "constant");
    return new Pad(
        switch (name) {
          case "constant" -> Padding.Mode.CONSTANT;
          case "reflect" -> Padding.Mode.REFLECT;
          case "edge" -> Padding.Mode.EDGE;
          case "wrap" -> Padding.Mode.WRAP;
          default ->
              throw new OctetException("mode must be constant, reflect, edge or wrap, not " + name);
        });
  }

  @Override
  public DataType type(Inputs in, int output) {
    return in.has(CONSTANT) ? in.commonType(0, CONSTANT) : in.type(0);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Extents.checkScalar(in, CONSTANT);
    int[] dims = in.shape(0).dims();
    if (!in.get(PADS).hasValue() || in.has(AXES) && !in.hasValue(AXES)) {
      return Extents.pendingRank(dims.length);
    }
    long[] pads = amounts(in);
    for (int axis = 0; axis < dims.length; axis++) {
      long growth = pads[axis] + pads[dims.length + axis];
      if (growth != 0) {
        dims[axis] = dims[axis] < 0 ? Shape.UNKNOWN_EXTENT : Extents.checked(dims[axis] + growth);
      }
    }
    return List.of(Shape.of(dims));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Shape input = in.shape(0);
    boolean hasConstant = in.has(CONSTANT);
    NdArray zero = NdArray.zeros(in.type(0), Shape.SCALAR);
    Padding padding =
        new Padding(mode, input, outputs.get(0), Arrays.copyOf(amounts(in), input.rank()));
    return (x, y, workers) -> padding.apply(x[0], hasConstant ? x[CONSTANT] : zero, y[0], workers);
  }

  /** Returns the amounts in front of all axes, then those behind. */
  private static long[] amounts(Inputs in) {
    int rank = in.shape(0).rank();
    int[] axes = Extents.axesOrAll(in, AXES, rank);
    in.requireType(PADS, DataType::isInteger);
    int[] listed = in.value(PADS).toIntArray();
    Operator.check(
        listed.length == 2 * axes.length,
        "pads holds %s numbers for %s axes",
        listed.length,
        axes.length);
    long[] pads = new long[2 * rank];
    for (int i = 0; i < axes.length; i++) {
      pads[axes[i]] = listed[i];
      pads[rank + axes[i]] = listed[axes.length + i];
    }
    return pads;
  }
}
