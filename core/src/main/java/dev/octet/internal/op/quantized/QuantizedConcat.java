package dev.octet.internal.op.quantized;

import static dev.octet.internal.op.Operator.check;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.kernel.chain.ChainBuilder;
import dev.octet.internal.kernel.int8.Int8Kernels;
import dev.octet.internal.math.ByteScale;
import dev.octet.internal.op.Expect;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Target;
import dev.octet.internal.tensor.Shape;
import java.util.List;
import java.util.stream.IntStream;

/** QLinearConcat: the output's scale and zero point, and then each tensor with its own. */
record QuantizedConcat(Int8Kernels kernels, int axis, List<Port> parts) implements Operator {
  private static final Port OUTPUT = new Port(1, 0, 1);
  private static final int FIRST_PART = 2;
  private static final int PART_INPUTS = 3;

  /** A chain runs down the rows, so it needs some. */
  private static final int FEWEST_CHAIN_ROWS = 16;

  static Operator of(Node node, Target target) {
    int inputs = node.inputs().size() - FIRST_PART;
    check(
        inputs > 0 && inputs % PART_INPUTS == 0,
        "each tensor must come with a scale and a zero point");
    return new QuantizedConcat(
        target.kernels().int8(),
        node.getInt("axis"),
        IntStream.range(0, inputs / PART_INPUTS)
            .mapToObj(part -> Port.at(FIRST_PART + part * PART_INPUTS))
            .toList());
  }

  @Override
  public DataType type(Inputs in, int output) {
    for (Port part : parts) {
      part.type(in);
      in.commonType(OUTPUT.data(), part.data());
    }
    return OUTPUT.type(in);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    OUTPUT.requirePerTensor(in);
    Shape first = in.shape(FIRST_PART);
    int[] others = first.with(axis, Expect.ANY).dims();
    int total = 0;
    for (Port part : parts) {
      part.requirePerTensor(in);
      Shape shape = Expect.shape(in, part.data(), "input " + part.data(), others);
      total = Expect.sum(total, shape.dim(axis));
    }
    return List.of(first.with(axis, total));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Shape shape = outputs.get(0);
    int outer = shape.count(0, shape.axis(axis));
    return (x, y, workers) -> {
      ByteScale output = OUTPUT.read(x);
      int stride = y[0].count() / outer;
      int offset = 0;
      for (Port part : parts) {
        ByteScale scale = part.read(x);
        byte[] source = x[part.data()].bytes();
        int length = x[part.data()].count() / outer;
        if (scale.equals(output)) {
          for (int i = 0; i < outer; i++) {
            System.arraycopy(source, i * length, y[0].bytes(), offset + i * stride, length);
          }
        } else if (kernels.micro().tiles() != null && outer >= FEWEST_CHAIN_ROWS && length > 0) {
          ChainBuilder.reading(kernels.micro(), length, source, 0)
              .dequantize(scale)
              .quantize(output)
              .into(y[0].bytes(), offset, stride)
              .run(outer, length, workers);
        } else {
          byte[] table = Tables.rescaling(scale, output, workers.shared(), 0);
          for (int i = 0; i < outer; i++) {
            kernels.lookUp(table, source, i * length, y[0].bytes(), offset + i * stride, length);
          }
        }
        offset += length;
      }
    };
  }
}
