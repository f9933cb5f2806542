package dev.octet.internal.op.elementwise;

import dev.octet.DataType;
import dev.octet.internal.op.Broadcast;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Types;
import dev.octet.internal.op.Walk;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** Raises elements to powers, which may be of another type. */
final class Pow implements Operator {
  @Override
  public DataType type(Inputs in, int output) {
    in.requireType(1, Types::isNumber);
    return in.requireType(0, Types::isNumber);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    return List.of(in.shape(0).broadcast(in.shape(1)));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Walk walk = Broadcast.walk(outputs.get(0), in.shape(0), in.shape(1));
    // Squares and cubes are products only where ONNX Runtime sees one exponent for many bases.
    boolean products =
        walk.stepB() == 0 && in.shape(0).count() > 1 && in.type(0) == DataType.FLOAT32;
    return (x, y, workers) ->
        walk.forEach(
            workers,
            (aAt, bAt, yAt, n) -> {
              if (products && multiplyOut(x[0], aAt, x[1].getDouble(bAt), y[0], yAt, n)) {
                return;
              }
              for (int i = 0; i < n; i++) {
                raise(x[0], aAt + i * walk.stepA(), x[1], bAt + i * walk.stepB(), y[0], yAt + i);
              }
            });
  }

  private static boolean multiplyOut(
      NdArray x, int xAt, double exponent, NdArray y, int at, int n) {
    if (exponent != 2 && exponent != 3) {
      return false;
    }
    float[] values = y.floats();
    System.arraycopy(x.floats(), xAt, values, at, n);
    Unary.Loop loop = exponent == 2 ? FloatLoops::square : FloatLoops::cube;
    loop.apply(values, values, at, at + n);
    return true;
  }

  private static void raise(NdArray a, int aAt, NdArray b, int bAt, NdArray y, int yAt) {
    if (a.type() == DataType.FLOAT32 && b.type() == DataType.FLOAT32) {
      y.floats()[yAt] = FloatPower.of(a.floats()[aAt], b.floats()[bAt]);
    } else if (a.type().isInteger() && b.type().isInteger() && b.getDouble(bAt) >= 0) {
      y.setLong(yAt, wholePower(a.getLong(aAt), b.getLong(bAt)));
    } else {
      y.setDouble(yAt, FloatPower.wide(a.getDouble(aAt), b.getDouble(bAt)));
    }
  }

  private static long wholePower(long base, long exponent) {
    long result = 1;
    long square = base;
    for (long rest = exponent; rest != 0; rest >>>= 1) {
      if ((rest & 1) != 0) {
        result *= square;
      }
      square *= square;
    }
    return result;
  }
}
