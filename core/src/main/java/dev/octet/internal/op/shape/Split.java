package dev.octet.internal.op.shape;

import dev.octet.OctetException;
import dev.octet.internal.ir.Node;
import dev.octet.internal.op.Extents;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Strided;
import dev.octet.internal.tensor.Shape;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Cuts a tensor along an axis.
 *
 * @param uneven whether the last part may be smaller when no lengths are given
 */
record Split(int axis, int parts, boolean uneven) implements Operator {
  static Split create(Node node) {
    int parts = node.outputs().size();
    int declared = node.getInt("num_outputs", parts);
    Operator.check(parts > 0, "there is no output");
    Operator.check(declared == parts, "num_outputs is %s, but there are %s", declared, parts);
    return new Split(node.getInt("axis", 0), parts, node.has("num_outputs"));
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Shape input = in.shape(0);
    int extent = input.dim(axis);
    boolean listed = in.has(1) && !in.shape(1).equals(Shape.of(0));
    if (listed ? !in.hasValue(1) : extent < 0) {
      return Collections.nCopies(parts, input.with(axis, Shape.UNKNOWN_EXTENT));
    }
    long[] lengths = listed ? Extents.integers(in, 1) : equalLengths(extent);
    if (lengths.length != parts || !Extents.mayEqual(extent, total(lengths))) {
      throw new OctetException(
          "axis %s of the shape %s cannot be split into %s parts of lengths %s"
              .formatted(axis, input, parts, Arrays.toString(lengths)));
    }
    return Arrays.stream(lengths).mapToObj(length -> input.with(axis, (int) length)).toList();
  }

  private static int total(long[] lengths) {
    return Extents.checked(Arrays.stream(lengths).map(Extents::checked).sum());
  }

  private long[] equalLengths(int extent) {
    Operator.check(
        uneven || extent % parts == 0, "%s elements do not make %s equal parts", extent, parts);
    long length = ((long) extent + parts - 1) / parts;
    long[] lengths = new long[parts];
    Arrays.setAll(lengths, i -> Math.max(0, Math.min(length, extent - i * length)));
    return lengths;
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    int[] strides = in.shape(0).strides();
    Strided[] copies = new Strided[parts];
    for (int i = 0, at = 0; i < parts; i++) {
      copies[i] = Strided.reading(outputs.get(i), at, strides);
      at += outputs.get(i).size(axis) * strides[in.shape(0).axis(axis)];
    }
    return (x, y, workers) -> {
      for (int i = 0; i < parts; i++) {
        copies[i].copy(x[0].storage(), y[i].storage(), workers);
      }
    };
  }
}
