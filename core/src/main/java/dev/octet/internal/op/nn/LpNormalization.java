package dev.octet.internal.op.nn;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** LpNormalization: each line along an axis divided by its norm. A line of zeros stays so. */
record LpNormalization(int axis, int p) implements Operator {
  static LpNormalization of(Node node) {
    int p = node.getInt("p", 2);
    Operator.check(p == 1 || p == 2, "p must be 1 or 2, not %s", p);
    return new LpNormalization(node.getInt("axis", -1), p);
  }

  @Override
  public DataType type(Inputs in, int output) {
    return Checks.floats(in);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    in.shape(0).axis(axis);
    return List.of(in.shape(0));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    int along = in.shape(0).axis(axis);
    Lines lines = Lines.along(in.shape(0), along, along + 1);
    return (x, y, workers) -> {
      for (int line = 0; line < lines.count(); line++) {
        int start = lines.index(line, 0);
        double sum = 0;
        for (int i = 0; i < lines.length(); i++) {
          sum += LpPool.power(x[0].getDouble(start + i * lines.stride()), p);
        }
        double norm = LpPool.root(sum, p);
        for (int i = 0; i < lines.length(); i++) {
          int at = start + i * lines.stride();
          y[0].setDouble(at, norm == 0 ? 0 : x[0].getDouble(at) / norm);
        }
      }
    };
  }
}
