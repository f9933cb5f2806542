package dev.octet.internal.op.index;

import dev.octet.DataType;
import dev.octet.internal.op.Elements;
import dev.octet.internal.op.Extents;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Tiles;
import dev.octet.internal.op.Types;
import dev.octet.internal.tensor.Shape;
import java.util.Collections;
import java.util.List;

/** Finds the k largest or smallest elements along an axis, in order; earlier ones win ties. */
record TopK(int axis, boolean largest) implements Operator {
  @Override
  public DataType type(Inputs in, int output) {
    return output == 0 ? in.requireType(0, Types::isNumber) : DataType.INT64;
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Extents.checkScalar(in, 1);
    in.requireType(1, DataType::isInteger);
    Shape input = in.shape(0);
    int k = Shape.UNKNOWN_EXTENT;
    if (in.hasValue(1)) {
      k = Extents.checked(in.value(1).getLong(0));
      Operator.check(
          input.dim(axis) < 0 || k <= input.dim(axis),
          "k is %s, but the axis has %s elements",
          k,
          input.dim(axis));
    }
    return Collections.nCopies(2, input.with(axis, k));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Shape input = in.shape(0);
    int extent = input.size(axis);
    int k = outputs.get(0).size(axis);
    int inner = input.count(input.axis(axis) + 1, input.rank());
    return (x, y, workers) ->
        Tiles.forEach(
            workers,
            x[0].count() / extent,
            extent,
            (from, to, scratch) -> {
              long[] keys = scratch.longs(0, extent);
              int[] best = scratch.ints(0, k);
              for (int line = from; line < to; line++) {
                int xAt = line / inner * extent * inner + line % inner;
                int yAt = line / inner * k * inner + line % inner;
                for (int i = 0; i < extent; i++) {
                  long key = Types.sortKey(x[0], xAt + i * inner);
                  keys[i] = largest ? key : ~key;
                }
                select(keys, extent, best, k);
                for (int i = 0; i < k; i++) {
                  Elements.move(
                      x[0].storage(), xAt + best[i] * inner, y[0].storage(), yAt + i * inner);
                  y[1].longs()[yAt + i * inner] = best[i];
                }
              }
            });
  }

  /** Keeps the best so far in a heap with the worst of them on top, then sorts it. */
  private static void select(long[] keys, int count, int[] heap, int k) {
    for (int i = k - 1; i >= 0; i--) {
      sink(keys, heap, k, i, i);
    }
    for (int i = k; i < count; i++) {
      if (keys[i] > keys[heap[0]]) {
        sink(keys, heap, k, 0, i);
      }
    }
    for (int size = k - 1; size > 0; size--) {
      int worst = heap[0];
      sink(keys, heap, size, 0, heap[size]);
      heap[size] = worst;
    }
  }

  private static void sink(long[] keys, int[] heap, int size, int start, int item) {
    int hole = start;
    while (hole < size / 2) {
      int child = 2 * hole + 1;
      if (child + 1 < size && isWorse(keys, heap[child + 1], heap[child])) {
        child++;
      }
      if (isWorse(keys, item, heap[child])) {
        break;
      }
      heap[hole] = heap[child];
      hole = child;
    }
    heap[hole] = item;
  }

  private static boolean isWorse(long[] keys, int first, int second) {
    return keys[first] < keys[second] || keys[first] == keys[second] && first > second;
  }
}
