package dev.octet.internal.op.elementwise;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.tensor.Shape;
import java.util.List;
import java.util.function.DoublePredicate;

/** Tells which floating-point elements are of some special kind. */
record Classification(DoublePredicate test) implements Operator {
  static Classification infinities(Node node) {
    boolean negative = node.getFlag("detect_negative", true);
    boolean positive = node.getFlag("detect_positive", true);
    return new Classification(x -> Double.isInfinite(x) && (x < 0 ? negative : positive));
  }

  @Override
  public DataType type(Inputs in, int output) {
    in.requireType(0, DataType::isFloat);
    return DataType.BOOL;
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    return List.of(in.shape(0));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    return (x, y, workers) -> {
      byte[] answers = y[0].bytes();
      for (int i = 0; i < x[0].count(); i++) {
        answers[i] = (byte) (test.test(x[0].getDouble(i)) ? 1 : 0);
      }
    };
  }
}
