package dev.octet.internal.op.nn;

import dev.octet.DataType;
import dev.octet.internal.ir.Domains;
import dev.octet.internal.kernel.f32.FloatKernels;
import dev.octet.internal.kernel.f32.SoftmaxRows;
import dev.octet.internal.op.Definition;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Target;
import dev.octet.internal.op.Tiles;
import dev.octet.internal.parallel.Scratch;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/**
 * Softmax, LogSoftmax and Hardmax. Speed rewrites may give Softmax a second input, a mask that is
 * added first and is contiguous along the last axis.
 *
 * @param flattens whether all axes from {@code axis} on count as one, as they did before opset 13
 */
record Softmax(FloatKernels kernels, SoftmaxRows rows, Kind kind, int axis, boolean flattens)
    implements Operator {

  enum Kind {
    SOFT,
    LOGARITHMIC,
    HARD
  }

  static Softmax alongLastAxis(Target target) {
    FloatKernels kernels = target.kernels().f32();
    return new Softmax(kernels, new SoftmaxRows(kernels, target.match()), Kind.SOFT, -1, false);
  }

  static Definition.Factory factory(Kind kind) {
    return (node, target) -> {
      boolean flattens = node.domain().equals(Domains.ONNX) && node.opset() < 13;
      Operator.check(
          !node.hasInput(1) || node.getInt("axis", -1) == -1, "the axis must be the last");
      FloatKernels kernels = target.kernels().f32();
      return new Softmax(
          kernels,
          new SoftmaxRows(kernels, target.match()),
          kind,
          node.getInt("axis", flattens ? 1 : -1),
          flattens);
    };
  }

  @Override
  public DataType type(Inputs in, int output) {
    if (in.has(1)) {
      in.requireType(0, type -> type == DataType.FLOAT32);
    }
    return Checks.allFloats(in);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Shape shape = in.has(1) ? in.shape(0).broadcast(in.shape(1)) : in.shape(0);
    if (shape.hasRank()) {
      shape.axis(axis);
    }
    return List.of(shape);
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Shape shape = outputs.get(0);
    int first = shape.axis(axis);
    Lines lines = Lines.along(shape, first, flattens ? shape.rank() : first + 1);

    if (in.has(1)) {
      BroadcastRows scores = BroadcastRows.of(in.shape(0), shape);
      BroadcastRows mask = BroadcastRows.of(in.shape(1), shape);
      return (x, y, workers) ->
          Tiles.forEach(
              workers,
              lines.count(),
              lines.length(),
              (from, to, scratch) -> {
                int n = lines.length();
                for (int line = from; line < to; line++) {
                  scores.copy(x[0].floats(), line, y[0].floats(), line * n, n);
                  mask.addTo(kernels.rows(), x[1].floats(), line, y[0].floats(), line * n, n);
                }
                rows.softmaxInPlace(y[0].floats(), from * n, to - from, n);
              });
    }
    boolean fast = in.type(0) == DataType.FLOAT32 && kind != Kind.HARD;
    return (x, y, workers) ->
        Tiles.forEach(
            workers,
            lines.count(),
            lines.length(),
            (from, to, scratch) -> {
              if (fast) {
                floatLines(lines, from, to, x[0].floats(), y[0].floats(), scratch);
              } else {
                for (int line = from; line < to; line++) {
                  plainLine(lines, line, x[0], y[0]);
                }
              }
            });
  }

  private void floatLines(Lines lines, int from, int to, float[] x, float[] y, Scratch scratch) {
    int n = lines.length();
    if (lines.stride() == 1) {
      System.arraycopy(x, from * n, y, from * n, (to - from) * n);
      inPlace(y, from * n, to - from, n, scratch);
      return;
    }
    float[] gathered = scratch.floats(0, (to - from) * n);
    for (int line = from, at = 0; line < to; line++) {
      for (int i = 0, start = lines.index(line, 0); i < n; i++) {
        gathered[at++] = x[start + i * lines.stride()];
      }
    }
    inPlace(gathered, 0, to - from, n, scratch);
    for (int line = from, at = 0; line < to; line++) {
      for (int i = 0, start = lines.index(line, 0); i < n; i++) {
        y[start + i * lines.stride()] = gathered[at++];
      }
    }
  }

  private void inPlace(float[] y, int at, int count, int n, Scratch scratch) {
    if (kind == Kind.SOFT) {
      rows.softmaxInPlace(y, at, count, n);
      return;
    }
    for (int row = 0, start = at; row < count; row++, start += n) {
      rows.logSoftmax(y, start, y, start, n, scratch.floats(1, n));
    }
  }

  private void plainLine(Lines lines, int line, NdArray x, NdArray y) {
    int best = 0;
    for (int i = 1; i < lines.length(); i++) {
      if (x.getDouble(lines.index(line, i)) > x.getDouble(lines.index(line, best))) {
        best = i;
      }
    }
    double max = x.getDouble(lines.index(line, best));
    double sum = 0;
    // Beside the largest term, a 1, the logarithm would lose the small ones.
    double others = 0;
    for (int i = 0; kind != Kind.HARD && i < lines.length(); i++) {
      double term = StrictMath.exp(x.getDouble(lines.index(line, i)) - max);
      sum += term;
      others += i == best ? term - 1 : term;
    }
    for (int i = 0; i < lines.length(); i++) {
      double shifted = x.getDouble(lines.index(line, i)) - max;
      y.setDouble(
          lines.index(line, i),
          switch (kind) {
            case SOFT -> StrictMath.exp(shifted) / sum;
            case LOGARITHMIC -> shifted - StrictMath.log1p(others);
            case HARD -> i == best ? 1 : 0;
          });
    }
  }
}
