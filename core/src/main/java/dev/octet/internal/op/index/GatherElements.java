package dev.octet.internal.op.index;

import dev.octet.DataType;
import dev.octet.internal.op.Elements;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Walk;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** Takes one element for each index, which replaces its own position along one axis. */
record GatherElements(int axis) implements Operator {
  @Override
  public DataType type(Inputs in, int output) {
    return Indices.dataType(in);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Indices.checkElementwise(in.shape(0), in.shape(1), axis);
    return List.of(in.shape(1));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Shape data = in.shape(0);
    Walk walk = Indices.elementwise(data, in.shape(1), axis);
    int extent = data.size(axis);
    int stride = data.strides()[data.axis(axis)];
    return (x, y, workers) ->
        walk.forEach(
            workers,
            (dataAt, indexAt, yAt, n) -> {
              for (int i = 0; i < n; i++) {
                int source =
                    dataAt + i * walk.stepA() + Indices.at(x[1], indexAt + i, extent) * stride;
                Elements.move(x[0].storage(), source, y[0].storage(), yAt + i);
              }
            });
  }
}
