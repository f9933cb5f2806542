package dev.octet.internal.op.vision;

import static dev.octet.internal.op.Expect.ANY;
import static dev.octet.internal.op.Operator.check;

import dev.octet.DataType;
import dev.octet.internal.ir.Fact;
import dev.octet.internal.op.Execution;
import dev.octet.internal.op.Expect;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** NonMaxSuppression: greedily keeps the best boxes of each class that overlap little. */
record NonMaxSuppression(boolean centred) implements Operator.DataDependent {
  /** A box with its corners in order. */
  private record Box(float top, float left, float bottom, float right) {
    float area() {
      return (bottom - top) * (right - left);
    }

    boolean overlaps(Box other, float threshold) {
      float height = Math.min(bottom, other.bottom) - Math.max(top, other.top);
      float width = Math.min(right, other.right) - Math.max(left, other.left);
      float shared = height * width;
      return height > 0 && width > 0 && shared / (area() + other.area() - shared) > threshold;
    }
  }

  @Override
  public DataType type(Inputs in, int output) {
    Expect.singlePrecision(in);
    in.commonType(0, 1);
    Expect.integers(in, 2);
    return DataType.INT64;
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Shape boxes = Expect.shape(in, 0, "boxes", ANY, ANY, 4);
    Expect.shape(in, 1, "scores", boxes.dim(0), ANY, boxes.dim(1));
    return List.of(Shape.of(ANY, 3));
  }

  @Override
  public NdArray[] evaluate(NdArray[] in, Execution execution) {
    NdArray scores = in[1];
    Expect.shape(Inputs.of(Fact.computed(in[0])), 0, "boxes", scores.size(0), scores.size(2), 4);
    double most = setting(in, 2, "max_output_boxes_per_class", 0);
    float overlap = (float) setting(in, 3, "iou_threshold", 0);
    check(overlap >= 0 && overlap <= 1, "iou_threshold must lie in [0, 1], not %s", overlap);
    float floor = (float) setting(in, 4, "score_threshold", Double.NaN);
    int count = scores.size(2);
    LongStream.Builder selected = LongStream.builder();
    for (int list = 0; count > 0 && list < scores.count() / count; list++) {
      int batch = list / scores.size(1);
      List<Box> kept = new ArrayList<>();
      long[] order = bestFirst(scores.floats(), list * count, count, floor);
      for (int i = 0; i < order.length && kept.size() < most; i++) {
        execution.workers().checkCancelled();
        int index = (int) order[i];
        Box box = box(in[0].floats(), 4 * (batch * count + index));
        if (isClear(box, kept, overlap)) {
          kept.add(box);
          selected.add(batch).add(list % scores.size(1)).add(index);
        }
      }
    }
    long[] triples = selected.build().toArray();
    NdArray result = execution.allocate(DataType.INT64, Shape.of(triples.length / 3, 3));
    System.arraycopy(triples, 0, result.longs(), 0, triples.length);
    return new NdArray[] {result};
  }

  private static double setting(NdArray[] in, int index, String name, double fallback) {
    boolean omitted = index >= in.length || in[index] == null || in[index].count() == 0;
    return omitted ? fallback : Expect.single(in[index], name).getDouble(0);
  }

  /**
   * Returns keys whose low halves are the indices of the scores above a floor, or of all if that is
   * NaN. Equal scores keep their order.
   */
  private static long[] bestFirst(float[] scores, int from, int count, float floor) {
    return IntStream.range(0, count)
        .filter(i -> Float.isNaN(floor) || scores[from + i] > floor)
        .mapToLong(
            i -> {
              int bits = Float.floatToIntBits(0 - scores[from + i]);
              return (long) (bits < 0 ? bits ^ Integer.MAX_VALUE : bits) << Integer.SIZE | i;
            })
        .sorted()
        .toArray();
  }

  private static boolean isClear(Box box, List<Box> kept, float threshold) {
    for (Box other : kept) {
      if (box.overlaps(other, threshold)) {
        return false;
      }
    }
    return true;
  }

  private Box box(float[] boxes, int at) {
    float a = boxes[at];
    float b = boxes[at + 1];
    float c = boxes[at + 2];
    float d = boxes[at + 3];
    return centred
        ? new Box(b - d / 2, a - c / 2, b + d / 2, a + c / 2)
        : new Box(Math.min(a, c), Math.min(b, d), Math.max(a, c), Math.max(b, d));
  }
}
