package dev.octet.internal.op.vision;

import static dev.octet.internal.op.Operator.check;

import dev.octet.DataType;
import dev.octet.internal.op.Expect;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** AffineGrid: the sampling grid of a batch of affine maps in two or three dimensions. */
record AffineGrid(boolean alignCorners) implements Operator {
  @Override
  public DataType type(Inputs in, int output) {
    Expect.integers(in, 1);
    return Expect.floats(in);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Shape image = Shape.checked(in.value(1).toLongArray());
    int spatial = image.rank() - 2;
    check(spatial == 2 || spatial == 3, "size needs 4 or 5 values, not %s", image.rank());
    Expect.shape(in, 0, "theta", image.size(0), spatial, spatial + 1);
    return List.of(
        image.slice(0, 1).concat(image.slice(2, image.rank())).concat(Shape.of(spatial)));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Shape grid = outputs.get(0);
    int points = grid.count(1, grid.rank() - 1);
    return (x, y, workers) ->
        workers.forEach(
            grid.size(0),
            40L * y[0].count(),
            (batch, scratch) -> {
              double[] position = scratch.doubles(0, grid.size(-1));
              for (int point = 0; point < points; point++) {
                locate(point, grid, position);
                map(x[0], batch, position, y[0], batch * points + point);
              }
            });
  }

  /** Finds a point's coordinates in [-1, 1], innermost axis first. */
  private void locate(int point, Shape grid, double[] position) {
    for (int i = 0, rest = point; i < grid.size(-1); i++) {
      int size = grid.size(-2 - i);
      int index = rest % size;
      position[i] =
          alignCorners ? 2.0 * index / Math.max(1, size - 1) - 1 : (2.0 * index + 1) / size - 1;
      rest /= size;
    }
  }

  private static void map(NdArray theta, int batch, double[] position, NdArray grid, int point) {
    int spatial = theta.size(1);
    for (int i = 0; i < spatial; i++) {
      int row = (batch * spatial + i) * (spatial + 1);
      double sum = theta.getDouble(row + spatial);
      for (int j = 0; j < spatial; j++) {
        sum += theta.getDouble(row + j) * position[j];
      }
      grid.setDouble(point * spatial + i, sum);
    }
  }
}
