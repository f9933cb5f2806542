package dev.octet.internal.op.index;

import dev.octet.DataType;
import dev.octet.internal.op.Execution;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Types;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Keeps the slices for which a condition holds. */
record Compress(OptionalInt axis) implements Operator.DataDependent {
  @Override
  public DataType type(Inputs in, int output) {
    in.requireType(1, Types::isBool);
    return in.type(0);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    return List.of(Slices.shapeOfSome(in.shape(0), axis));
  }

  @Override
  public NdArray[] evaluate(NdArray[] in, Execution execution) {
    Operator.check(
        in[1].rank() == 1, "the condition must be a list, not of shape %s", in[1].shape());
    Slices slices = Slices.of(in[0], axis);
    byte[] condition = in[1].bytes();
    int considered = Math.min(in[1].count(), slices.count());
    int[] chosen = IntStream.range(0, considered).filter(i -> condition[i] != 0).toArray();
    return new NdArray[] {slices.take(chosen, execution)};
  }
}
