package dev.octet.internal.op.elementwise;

import dev.octet.DataType;
import dev.octet.internal.op.Broadcast;
import dev.octet.internal.op.Elements;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Strided;
import dev.octet.internal.op.Tiles;
import dev.octet.internal.op.Types;
import dev.octet.internal.op.Walk;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** Chooses each element from one of two broadcast operands. */
final class Where implements Operator {
  @Override
  public DataType type(Inputs in, int output) {
    in.requireType(0, Types::isBool);
    return in.commonType(1, 2);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    return List.of(Broadcast.shape(in));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Shape shape = outputs.get(0);
    Strided otherwise = Broadcast.expansion(in.shape(2), shape);
    Walk walk = Broadcast.walk(shape, in.shape(0), in.shape(1));
    return (x, y, workers) -> {
      Walk.Run overwrite =
          (conditionAt, xAt, yAt, n) -> overwrite(walk, x, conditionAt, xAt, y[0], yAt, n);
      Tiles.forEach(
          workers,
          walk.count(),
          (from, to, scratch) -> {
            otherwise.read(x[2].storage(), from, to, y[0].storage(), from);
            walk.range(from, to, overwrite);
          });
    };
  }

  /** Masks mostly hold long stretches of one value, so whole stretches are copied. */
  private static void overwrite(
      Walk walk, NdArray[] in, int conditionAt, int xAt, NdArray y, int yAt, int n) {
    byte[] condition = in[0].bytes();
    int step = walk.stepB();
    for (int start = 0, end; start < n; start = end) {
      byte chosen = condition[conditionAt + start];
      end = walk.stepA() == 0 ? n : start + 1;
      while (end < n && condition[conditionAt + end] == chosen) {
        end++;
      }
      if (chosen != 0) {
        Elements.copy(
            in[1].storage(), xAt + start * step, step, y.storage(), yAt + start, 1, end - start);
      }
    }
  }
}
