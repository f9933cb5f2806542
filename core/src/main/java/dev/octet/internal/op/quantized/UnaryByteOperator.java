package dev.octet.internal.op.quantized;

import dev.octet.DataType;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** An operator whose inputs are an 8-bit tensor, its scale and zero point, and the output's. */
interface UnaryByteOperator extends Operator {
  Port INPUT = Port.at(0);
  Port OUTPUT = new Port(0, 3, 4);

  Shape shape(Shape input);

  @Override
  default DataType type(Inputs in, int output) {
    INPUT.type(in);
    return OUTPUT.type(in);
  }

  @Override
  default List<Shape> shapes(Inputs in) {
    INPUT.requirePerTensor(in);
    OUTPUT.requirePerTensor(in);
    return List.of(shape(in.shape(0)));
  }
}
