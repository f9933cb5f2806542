package dev.octet.internal.op.shape;

import dev.octet.internal.op.Extents;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Crops or zero-pads evenly to given extents; an odd element falls at the end.
 *
 * @param axes empty for all
 */
record CenterCropPad(int[] axes) implements Operator {
  @Override
  public List<Shape> shapes(Inputs in) {
    int[] dims = in.shape(0).dims();
    int[] changed =
        axes.length == 0
            ? IntStream.range(0, dims.length).toArray()
            : Extents.axes(Arrays.stream(axes).asLongStream().toArray(), dims.length);
    if (!in.get(1).hasValue()) {
      Arrays.stream(changed).forEach(axis -> dims[axis] = Shape.UNKNOWN_EXTENT);
      return Extents.pending(Shape.of(dims));
    }
    long[] wanted = Extents.integers(in, 1);
    Operator.check(
        wanted.length == changed.length,
        "%s extents are given for %s axes",
        wanted.length,
        changed.length);
    for (int i = 0; i < changed.length; i++) {
      dims[changed[i]] = Extents.checked(wanted[i]);
    }
    return List.of(Shape.of(dims));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Shape input = in.shape(0);
    Shape output = outputs.get(0);
    long[] before = new long[input.rank()];
    Arrays.setAll(before, axis -> (output.size(axis) - input.size(axis)) / 2);
    Padding padding = new Padding(Padding.Mode.CONSTANT, input, output, before);
    NdArray zero = NdArray.zeros(in.type(0), Shape.SCALAR);
    return (x, y, workers) -> padding.apply(x[0], zero, y[0], workers);
  }
}
