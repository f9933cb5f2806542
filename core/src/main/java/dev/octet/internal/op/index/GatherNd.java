package dev.octet.internal.op.index;

import dev.octet.DataType;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Tiles;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** Takes the slices that tuples of indices name, within each batch. */
record GatherNd(int batchAxes) implements Operator {
  @Override
  public DataType type(Inputs in, int output) {
    return Indices.dataType(in);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    return List.of(Indices.ofSlices(in.shape(0), in.shape(1), batchAxes));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Shape data = in.shape(0);
    Shape indices = in.shape(1);
    int end = batchAxes + indices.size(-1);
    int[] extents = data.slice(batchAxes, end).sizes();
    int length = data.count(end, data.rank());
    int batchLength = data.count(batchAxes, data.rank());
    int tuplesPerBatch = indices.count(batchAxes, indices.rank() - 1);
    return (x, y, workers) ->
        Tiles.forEach(
            workers,
            y[0].count() / length,
            length,
            (from, to, scratch) -> {
              for (int tuple = from; tuple < to; tuple++) {
                int source =
                    tuple / tuplesPerBatch * batchLength
                        + Indices.ofTuple(x[1], tuple, extents) * length;
                System.arraycopy(x[0].storage(), source, y[0].storage(), tuple * length, length);
              }
            });
  }
}
