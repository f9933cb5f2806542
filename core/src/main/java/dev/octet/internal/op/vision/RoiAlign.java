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

/** RoiAlign: pools bilinear samples from each box into a fixed grid of bins. */
record RoiAlign(
    Pooling pooling, Transform transform, int height, int width, int samplingRatio, float scale)
    implements Operator {
  /** Far more than a box inside any real feature map needs on one side of one bin. */
  private static final int MOST_SAMPLES = 1 << 14;

  /** The values of {@code mode}. */
  enum Pooling {
    AVG,
    MAX
  }

  /** The values of {@code coordinate_transformation_mode}. */
  enum Transform {
    HALF_PIXEL,
    OUTPUT_HALF_PIXEL
  }

  /** One side of a box: for each bin the taps of its samples, of which it has {@code samples}. */
  private record Side(Taps taps, int samples) {
    boolean leavesImage(int bin) {
      return taps.end(bin) - taps.start(bin) < 2 * samples;
    }
  }

  static RoiAlign of(Node node) {
    RoiAlign align =
        new RoiAlign(
            Expect.choice(node, "mode", Pooling.AVG),
            Expect.choice(node, "coordinate_transformation_mode", Transform.HALF_PIXEL),
            node.getInt("output_height", 1),
            node.getInt("output_width", 1),
            node.getInt("sampling_ratio", 0),
            node.getFloat("spatial_scale", 1));
    check(align.height > 0 && align.width > 0, "output_height and output_width must be positive");
    check(align.samplingRatio >= 0, "sampling_ratio must not be negative");
    return align;
  }

  @Override
  public DataType type(Inputs in, int output) {
    Expect.integers(in, 2);
    return Expect.floats(in, 1);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Shape x = Expect.shape(in, 0, "X", ANY, ANY, ANY, ANY);
    int boxes = Expect.shape(in, 1, "rois", ANY, 4).dim(0);
    Expect.shape(in, 2, "batch_indices", boxes);
    return List.of(Shape.of(boxes, x.dim(1), height, width));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    check(in.shape(0).count() > 0, "an empty image cannot be sampled");
    return (x, y, workers) ->
        workers.forEach(y[0].size(0), 160L * y[0].count(), (box, scratch) -> pool(x, box, y[0]));
  }

  private void pool(NdArray[] in, int box, NdArray y) {
    NdArray x = in[0];
    long batch = in[2].getLong(box);
    check(batch >= 0 && batch < x.size(0), "the batch index %s is out of range", batch);
    Side columns = side(in[1], 4 * box, width, x.size(3), 1);
    Side rows = side(in[1], 4 * box + 1, height, x.size(2), x.size(3));
    int channels = x.size(1);
    int planeSize = x.size(2) * x.size(3);
    for (int c = 0, at = box * channels * height * width; c < channels; c++) {
      int plane = ((int) batch * channels + c) * planeSize;
      for (int row = 0; row < height; row++) {
        for (int column = 0; column < width; column++) {
          y.setDouble(at++, bin(x, plane, rows, row, columns, column));
        }
      }
    }
  }

  /** As ONNX's reference does, the maximum is over weighted corners and not over whole samples. */
  private double bin(NdArray x, int plane, Side rows, int row, Side columns, int column) {
    boolean average = pooling == Pooling.AVG;
    boolean hasZero =
        rows.leavesImage(row) || columns.leavesImage(column) || rows.samples * columns.samples == 0;
    double result = average || hasZero ? 0 : Double.NEGATIVE_INFINITY;
    for (int i = rows.taps.start(row); i < rows.taps.end(row); i++) {
      int line = plane + rows.taps.offset(i);
      for (int j = columns.taps.start(column); j < columns.taps.end(column); j++) {
        double weight = rows.taps.weight(i) * columns.taps.weight(j);
        double term = weight * x.getDouble(line + columns.taps.offset(j));
        result = average ? result + term : Math.max(result, term);
      }
    }
    return average ? result / Math.max(1, rows.samples * columns.samples) : result;
  }

  private Side side(NdArray boxes, int at, int bins, int size, int stride) {
    float shift = transform == Transform.HALF_PIXEL ? 0.5f : 0;
    float start = (float) boxes.getDouble(at) * scale - shift;
    float length = (float) boxes.getDouble(at + 2) * scale - shift - start;
    float binSize = (transform == Transform.HALF_PIXEL ? length : Math.max(length, 1)) / bins;
    int samples = samplingRatio > 0 ? samplingRatio : Math.max(0, (int) Math.ceil(binSize));
    check(samples <= MOST_SAMPLES, "box %s needs too many samples a bin: %s", at / 4, samples);
    Taps taps = new Taps(bins);
    for (int bin = 0; bin < bins; bin++) {
      for (int sample = 0; sample < samples; sample++) {
        float position = start + bin * binSize + (sample + 0.5f) * binSize / samples;
        if (position >= -1 && position <= size) {
          double inside = Math.max(0, Math.min(position, size - 1.0));
          int low = (int) inside;
          taps.add(low * stride, 1 - (inside - low));
          taps.add(Math.min(low + 1, size - 1) * stride, inside - low);
        }
      }
      taps.endPoint();
    }
    return new Side(taps, samples);
  }
}
