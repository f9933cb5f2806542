package dev.octet.internal.op.nn;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Window;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** LpPool: the p-norm under a sliding window. */
record LpPool(Window.Attributes attributes, int p) implements Operator {
  static LpPool of(Node node) {
    return new LpPool(Pools.attributes(node), exponent(node));
  }

  static int exponent(Node node) {
    int p = node.getInt("p", 2);
    Operator.check(p >= 1, "p must be at least 1, not %s", p);
    return p;
  }

  static double power(double value, int p) {
    return p == 2 ? value * value : StrictMath.pow(Math.abs(value), p);
  }

  static double root(double sum, int p) {
    return p == 2 ? Math.sqrt(sum) : StrictMath.pow(sum, 1.0 / p);
  }

  @Override
  public DataType type(Inputs in, int output) {
    return Checks.floats(in);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    return List.of(Pools.shape(attributes, in));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Window window = Pools.window(attributes, in);
    int planes = in.shape(0).count(0, 2);
    return (x, y, workers) ->
        Pools.walk(
            window,
            planes,
            workers,
            (cursor, count, planeAt, position, at) -> {
              double sum = 0;
              for (int i = 0; i < count; i++) {
                sum += power(x[0].getDouble(planeAt + cursor.offset(i)), p);
              }
              y[0].setDouble(at, root(sum, p));
            });
  }
}
