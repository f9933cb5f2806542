package dev.octet.internal.op.index;

import dev.octet.DataType;
import dev.octet.internal.op.Elements;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Tiles;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** Takes the slices along an axis that indices name. */
record Gather(int axis) implements Operator {
  @Override
  public DataType type(Inputs in, int output) {
    return Indices.dataType(in);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Shape data = in.shape(0);
    int cut = data.axis(axis);
    return List.of(data.slice(0, cut).concat(in.shape(1)).concat(data.slice(cut + 1, data.rank())));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Shape data = in.shape(0);
    int extent = data.size(axis);
    int length = data.count(data.axis(axis) + 1, data.rank());
    return (x, y, workers) ->
        Tiles.forEach(
            workers,
            y[0].count() / length,
            length,
            (from, to, scratch) -> gather(x[0], x[1], extent, length, y[0], from, to));
  }

  private static void gather(
      NdArray data, NdArray indices, int extent, int length, NdArray y, int from, int to) {
    int base = from / indices.count() * extent;
    int position = from % indices.count();
    for (int slice = from; slice < to; slice++) {
      int source = base + Indices.at(indices, position, extent);
      if (length == 1) {
        Elements.move(data.storage(), source, y.storage(), slice);
      } else {
        System.arraycopy(data.storage(), source * length, y.storage(), slice * length, length);
      }
      if (++position == indices.count()) {
        position = 0;
        base += extent;
      }
    }
  }
}
