package dev.octet.internal.op.reduce;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.op.Elements;
import dev.octet.internal.op.Extents;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Types;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** Running sums or products along an axis. */
record Cumulative(boolean product, boolean exclusive, boolean reverse) implements Operator {
  static Cumulative create(Node node, boolean product) {
    return new Cumulative(
        product, node.getFlag("exclusive", false), node.getFlag("reverse", false));
  }

  @Override
  public DataType type(Inputs in, int output) {
    in.requireType(1, DataType::isInteger);
    return in.requireType(0, Types::isNumber);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Extents.checkScalar(in, 1);
    return List.of(in.shape(0));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Shape shape = in.shape(0);
    NdArray neutral = NdArray.scalar(in.type(0), product ? 1 : 0);
    return (x, y, workers) -> {
      int axis = shape.axis(x[1].getLong(0));
      int inner = shape.count(axis + 1, shape.rank());
      int block = inner * shape.size(axis);
      for (int start = 0; start < y[0].count(); start += block) {
        int first = reverse ? start + block - inner : start;
        if (exclusive) {
          Elements.fill(neutral, y[0], first, inner);
        } else {
          System.arraycopy(x[0].storage(), first, y[0].storage(), first, inner);
        }
        for (int i = inner; i < block; i++) {
          int at = reverse ? start + block - 1 - i : start + i;
          advance(x[0], y[0], reverse ? at + inner : at - inner, at);
        }
      }
    };
  }

  private void advance(NdArray x, NdArray y, int previous, int at) {
    int term = exclusive ? previous : at;
    if (x.type().isFloat()) {
      double before = y.getDouble(previous);
      y.setDouble(at, product ? before * x.getDouble(term) : before + x.getDouble(term));
    } else {
      long before = y.getLong(previous);
      y.setLong(at, product ? before * x.getLong(term) : before + x.getLong(term));
    }
  }
}
