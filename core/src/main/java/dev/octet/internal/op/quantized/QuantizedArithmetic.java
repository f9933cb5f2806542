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
record QuantizedArithmetic(Int8Kernels kernels, boolean adds, ImageLayout layout, Ports ports)
    implements Operator {
  /** The places of the inputs. */
  record Ports(Port first, Port second, Port output) {
    private static final Ports USUAL = new Ports(Port.at(0), Port.at(3), new Port(0, 6, 7));
  }

  static Operator add(Node node, Target target) {
    return new QuantizedArithmetic(
        target.kernels().int8(), true, ImageLayout.of(node), Ports.USUAL);
  }

  static Operator multiply(Node node, Target target) {
    return new QuantizedArithmetic(
        target.kernels().int8(), false, ImageLayout.of(node), Ports.USUAL);
  }

  @Override
  public DataType type(Inputs in, int output) {
    ports.first.type(in);
    ports.second.type(in);
    in.commonType(ports.first.data(), ports.second.data());
    return ports.output.type(in);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    ports.first.requirePerTensor(in);
    ports.second.requirePerTensor(in);
    ports.output.requirePerTensor(in);
    return List.of(in.shape(ports.first.data()).broadcast(in.shape(ports.second.data())));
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
    boolean swaps =
        swaps(asWritten(in.shape(ports.first.data())), asWritten(in.shape(ports.second.data())));
    Port first = swaps ? ports.second : ports.first;
    Port second = swaps ? ports.first : ports.second;
    Spread firstSpread = Spread.of(in.shape(first.data()), outputs.get(0));
    Spread secondSpread = Spread.of(in.shape(second.data()), outputs.get(0));
    return (x, y, workers) -> {
      byte[] a = firstSpread.expand(x[first.data()], workers, 0);
      byte[] b = secondSpread.expand(x[second.data()], workers, 1);
      Elementwise.forEach(
          y[0].count(),
          workers,
          pass(a, first.read(x), b, second.read(x), y[0].bytes(), ports.output.read(x)));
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
