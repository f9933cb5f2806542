package dev.octet.internal.op.nn;

import dev.octet.DataType;
import dev.octet.internal.kernel.KernelSet;
import dev.octet.internal.kernel.f32.FloatKernels;
import dev.octet.internal.kernel.f32.Moments;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Tiles;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.Arrays;
import java.util.List;

/** The pools that reduce each whole plane to one value; only the norm uses {@code p}. */
record GlobalPool(FloatKernels kernels, Kind kind, int p) implements Operator {

  enum Kind {
    AVERAGE,
    MAXIMUM,
    NORM
  }

  @Override
  public DataType type(Inputs in, int output) {
    return Checks.floats(in);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    int[] extents = Checks.rankAtLeast(in, 2).dims();
    Arrays.fill(extents, 2, extents.length, 1);
    return List.of(Shape.of(extents));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Shape shape = in.shape(0);
    int size = shape.count(2, shape.rank());

    return (x, y, workers) ->
        Tiles.forEach(
            workers,
            y[0].count(),
            size,
            (from, to, scratch) -> {
              for (int plane = from; plane < to; plane++) {
                y[0].setDouble(plane, reduce(x[0], plane * size, size));
              }
            });
  }

  private double reduce(NdArray x, int at, int n) {
    if (x.type() == DataType.FLOAT32 && kind != Kind.NORM) {
      return kind == Kind.AVERAGE
          ? Moments.sumInFourLanes(x.floats(), at, n) / n
          : maximum(x.floats(), at, n);
    }
    double result = kind == Kind.MAXIMUM ? Double.NEGATIVE_INFINITY : 0;
    for (int i = at; i < at + n; i++) {
      double value = x.getDouble(i);
      result =
          switch (kind) {
            case AVERAGE -> result + value;
            case MAXIMUM -> value > result ? value : result;
            case NORM -> result + LpPool.power(value, p);
          };
    }
    return switch (kind) {
      case AVERAGE -> result / n;
      case MAXIMUM -> result;
      case NORM -> LpPool.root(result, p);
    };
  }

  /** Which zero a kernel meets first depends on its width, so the plain loop settles the sign. */
  private float maximum(float[] x, int at, int n) {
    float max = kernels.rows().max(x, at, n);
    return max != 0f ? max : KernelSet.PORTABLE.f32().rows().max(x, at, n);
  }
}
