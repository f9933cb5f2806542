package dev.octet.internal.op.index;

import dev.octet.DataType;
import dev.octet.OctetException;
import dev.octet.internal.ir.Node;
import dev.octet.internal.op.Extents;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** Reverses the first elements of each sequence in a batch. */
record ReverseSequence(int batchAxis) implements Operator {
  static ReverseSequence create(Node node) {
    int batch = node.getInt("batch_axis", 1);
    int time = node.getInt("time_axis", 0);
    Operator.check(
        (batch == 0 || batch == 1) && time == 1 - batch,
        "batch_axis and time_axis must be 0 and 1 in either order, not %s and %s",
        batch,
        time);
    return new ReverseSequence(batch);
  }

  @Override
  public DataType type(Inputs in, int output) {
    return Indices.dataType(in);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Shape data = in.shape(0);
    Operator.check(
        data.rank() >= 2 && Extents.mayEqual(in.shape(1), Shape.of(data.dim(batchAxis))),
        "lengths of shape %s do not fit sequences of shape %s",
        in.shape(1),
        data);
    return List.of(data);
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    int[] strides = in.shape(0).strides();
    int steps = in.shape(0).size(1 - batchAxis);
    int stride = strides[1 - batchAxis];
    return (x, y, workers) -> {
      for (int batch = 0; batch < x[1].count(); batch++) {
        long length = x[1].getLong(batch);
        if (length < 0 || length > steps) {
          throw new OctetException(
              "the length " + length + " is out of range for " + steps + " steps");
        }
        int at = batch * strides[batchAxis];
        for (int step = 0; step < steps; step++) {
          int source = step < length ? (int) length - 1 - step : step;
          System.arraycopy(
              x[0].storage(), at + source * stride, y[0].storage(), at + step * stride, strides[1]);
        }
      }
    };
  }
}
