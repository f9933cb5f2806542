package dev.octet.internal.op.quantized;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.kernel.int8.Elementwise;
import dev.octet.internal.kernel.int8.Int8Kernels;
import dev.octet.internal.math.ByteScale;
import dev.octet.internal.math.QuantMath;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Target;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/**
 * QLinearAdd and QLinearMul, with broadcasting.
 *
 * @param layout channels-last if a rewrite has transposed the operands
 */
record QuantizedArithmetic(Int8Kernels kernels, boolean adds, ImageLayout layout)
    implements Operator {
  private static final Port FIRST = Port.at(0);
  private static final Port SECOND = Port.at(3);
  private static final Port OUTPUT = new Port(0, 6, 7);

  static Operator add(Node node, Target target) {
    return new QuantizedArithmetic(target.kernels().int8(), true, ImageLayout.of(node));
  }

  static Operator multiply(Node node, Target target) {
    return new QuantizedArithmetic(target.kernels().int8(), false, ImageLayout.of(node));
  }

  @Override
  public DataType type(Inputs in, int output) {
    FIRST.type(in);
    SECOND.type(in);
    in.commonType(FIRST.data(), SECOND.data());
    return OUTPUT.type(in);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    FIRST.requirePerTensor(in);
    SECOND.requirePerTensor(in);
    OUTPUT.requirePerTensor(in);
    return List.of(in.shape(FIRST.data()).broadcast(in.shape(SECOND.data())));
  }

  /**
   * Returns whether ONNX Runtime adds with the operands swapped, which changes the rounding. It
   * does when the first is the one that is repeated along the innermost axis that matters.
   */
  static boolean swaps(Shape first, Shape second) {
    int back = 1;
    while (back < Math.min(first.rank(), second.rank())
        && first.size(-back) == 1
        && second.size(-back) == 1) {
      back++;
    }
    return first.rank() == 0 || first.size(-back) == 1;
  }

  /** Returns the shape that an operand had before any rewrite. */
  private Shape asWritten(Shape shape) {
    return layout == ImageLayout.CHANNELS_FIRST || shape.count() == 1
        ? shape
        : ImageLayout.CHANNELS_FIRST.shape(
            shape.size(0), layout.channels(shape), layout.spatial(shape));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    boolean swaps = swaps(asWritten(in.shape(FIRST.data())), asWritten(in.shape(SECOND.data())));
    Port first = swaps ? SECOND : FIRST;
    Port second = swaps ? FIRST : SECOND;
    Spread firstSpread = Spread.of(in.shape(first.data()), outputs.get(0));
    Spread secondSpread = Spread.of(in.shape(second.data()), outputs.get(0));
    return (x, y, workers) -> {
      byte[] a = firstSpread.expand(x[first.data()], workers, 0);
      byte[] b = secondSpread.expand(x[second.data()], workers, 1);
      Elementwise.forEach(
          y[0].count(),
          workers,
          pass(a, first.read(x), b, second.read(x), y[0].bytes(), OUTPUT.read(x)));
    };
  }

  private Elementwise.Pass pass(
      byte[] a, ByteScale aScale, byte[] b, ByteScale bScale, byte[] out, ByteScale scale) {
    if (adds) {
      QuantMath.Addition addition = QuantMath.Addition.of(aScale, bScale, scale);
      return (from, to) -> kernels.add(a, b, out, from, to, addition);
    }
    QuantMath.Multiplication product = QuantMath.Multiplication.of(aScale, bScale, scale);
    return (from, to) -> kernels.multiply(a, b, out, from, to, product);
  }
}
