package dev.octet.internal.op.nn;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** LRN: each element divided by a power of the energy in its neighbouring channels. */
record LocalResponseNormalization(int size, float alpha, float beta, float bias)
    implements Operator {
  static LocalResponseNormalization of(Node node) {
    int size = node.getInt("size");
    Operator.check(size >= 1, "size must be at least 1, not %s", size);
    return new LocalResponseNormalization(
        size,
        node.getFloat("alpha", 1e-4f),
        node.getFloat("beta", 0.75f),
        node.getFloat("bias", 1f));
  }

  @Override
  public DataType type(Inputs in, int output) {
    return Checks.floats(in);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    return List.of(Checks.rankAtLeast(in, 2));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Shape shape = in.shape(0);
    int channels = shape.size(1);
    int area = shape.count(2, shape.rank());
    return (x, y, workers) ->
        workers.forEach(
            shape.count(0, 2),
            200L * shape.count(),
            (plane, scratch) -> {
              int below = Math.min((size - 1) / 2, plane % channels);
              int above = Math.min(size / 2, channels - 1 - plane % channels);
              for (int at = plane * area; at < (plane + 1) * area; at++) {
                double energy = 0;
                for (int neighbour = -below; neighbour <= above; neighbour++) {
                  energy += LpPool.power(x[0].getDouble(at + neighbour * area), 2);
                }
                y[0].setDouble(at, x[0].getDouble(at) / power(bias + alpha * energy / size));
              }
            });
  }

  /** Nearly every model has the default exponent, which two square roots give much faster. */
  private double power(double base) {
    return beta == 0.75f ? Math.sqrt(base * Math.sqrt(base)) : StrictMath.pow(base, beta);
  }
}
