package dev.octet.internal.op.vision;

import static dev.octet.internal.op.Expect.ANY;
import static dev.octet.internal.op.Operator.check;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.op.Expect;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** MaxRoiPool: the largest value in each bin of each box, with boxes snapped to whole pixels. */
record MaxRoiPool(int height, int width, float scale) implements Operator {
  static MaxRoiPool of(Node node) {
    int[] bins = node.getInts("pooled_shape");
    check(bins.length == 2 && bins[0] > 0 && bins[1] > 0, "pooled_shape needs two positive values");
    return new MaxRoiPool(bins[0], bins[1], node.getFloat("spatial_scale", 1));
  }

  @Override
  public DataType type(Inputs in, int output) {
    return Expect.floats(in, 1);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Shape x = Expect.shape(in, 0, "X", ANY, ANY, ANY, ANY);
    return List.of(Shape.of(Expect.shape(in, 1, "rois", ANY, 5).dim(0), x.dim(1), height, width));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    return (x, y, workers) ->
        workers.forEach(
            y[0].size(0), 100L * y[0].count(), (box, scratch) -> pool(x[0], x[1], box, y[0]));
  }

  private void pool(NdArray x, NdArray boxes, int box, NdArray y) {
    long batch = boxes.getLong(5 * box);
    check(batch >= 0 && batch < x.size(0), "the batch index %s is out of range", batch);
    int[][] columns = bins(boxes, 5 * box + 1, width, x.size(3));
    int[][] rows = bins(boxes, 5 * box + 2, height, x.size(2));
    int channels = x.size(1);
    for (int c = 0, at = box * channels * height * width; c < channels; c++) {
      int plane = ((int) batch * channels + c) * x.size(2) * x.size(3);
      for (int[] rowRange : rows) {
        for (int[] columnRange : columns) {
          y.setDouble(at++, largest(x, plane, rowRange, columnRange));
        }
      }
    }
  }

  private static double largest(NdArray x, int plane, int[] rows, int[] columns) {
    double largest = rows[0] < rows[1] && columns[0] < columns[1] ? Double.NEGATIVE_INFINITY : 0;
    for (int row = rows[0]; row < rows[1]; row++) {
      int line = plane + row * x.size(3);
      for (int column = columns[0]; column < columns[1]; column++) {
        largest = Math.max(largest, x.getDouble(line + column));
      }
    }
    return largest;
  }

  /** Returns the start and the end of each bin along one side of a box. */
  private int[][] bins(NdArray boxes, int at, int count, int size) {
    float start = snap(boxes.getDouble(at));
    float binSize = Math.max(snap(boxes.getDouble(at + 2)) - start + 1, 1) / count;
    int[][] ranges = new int[count][2];
    for (int bin = 0; bin < count; bin++) {
      ranges[bin][0] = (int) Math.max(0, Math.min(Math.floor(bin * binSize) + start, size));
      ranges[bin][1] = (int) Math.max(0, Math.min(Math.ceil((bin + 1) * binSize) + start, size));
    }
    return ranges;
  }

  /** Rounds halves away from zero. */
  private float snap(double coordinate) {
    float scaled = (float) coordinate * scale;
    return Math.copySign((float) Math.floor(Math.abs(scaled) + 0.5), scaled);
  }
}
