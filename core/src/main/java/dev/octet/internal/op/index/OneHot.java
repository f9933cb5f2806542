package dev.octet.internal.op.index;

import dev.octet.DataType;
import dev.octet.internal.op.Elements;
import dev.octet.internal.op.Extents;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Types;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** Marks one position along a new axis for each index. An index out of range marks none. */
record OneHot(int axis) implements Operator {
  @Override
  public DataType type(Inputs in, int output) {
    in.requireType(0, Types::isNumber);
    in.requireType(1, Types::isNumber);
    return in.type(2);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Extents.checkScalar(in, 1);
    Operator.check(
        Extents.mayEqual(in.shape(2), Shape.of(2)),
        "values must hold two elements, not %s",
        in.shape(2));
    Shape indices = in.shape(0);
    int cut = Shape.axis(axis, indices.rank() + 1);
    int depth = in.hasValue(1) ? Extents.checked(in.value(1).getLong(0)) : Shape.UNKNOWN_EXTENT;
    return List.of(
        indices.slice(0, cut).concat(Shape.of(depth)).concat(indices.slice(cut, indices.rank())));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Shape output = outputs.get(0);
    int depth = output.size(axis);
    int inner = output.count(output.axis(axis) + 1, output.rank());
    return (x, y, workers) -> {
      Elements.fill(x[2], y[0], 0, y[0].count());
      for (int i = 0; i < x[0].count(); i++) {
        double index = x[0].getDouble(i);
        if (index > -depth - 1.0 && index < depth) {
          int at = (i / inner * depth + Math.floorMod((int) index, depth)) * inner + i % inner;
          Elements.move(x[2].storage(), 1, y[0].storage(), at);
        }
      }
    };
  }
}
