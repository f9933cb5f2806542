package dev.octet.internal.op.quantized;

import dev.octet.DataType;
import dev.octet.internal.kernel.int8.Elementwise;
import dev.octet.internal.op.Expect;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/** Replaces each 8-bit element of an image by an entry of its channel's row of input 1. */
record ChannelLookup(boolean channelsLast) implements Operator {
  @Override
  public DataType type(Inputs in, int output) {
    return TableLookup.entryType(in);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Expect.shape(in, 1, "the tables", in.shape(0).size(channelsLast ? -1 : 1), Tables.SIZE);
    return List.of(in.shape(0));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Shape shape = in.shape(0);
    int channels = in.shape(1).size(0);
    int run = channelsLast ? 1 : shape.count(2, shape.rank());
    return (x, y, workers) ->
        Elementwise.forEach(
            shape.count(),
            workers,
            (from, to) -> {
              for (int at = from; at < to; ) {
                int channel = at / run % channels;
                int end = Math.min(to, run == 1 ? at + channels - channel : at + run - at % run);
                lookUp(
                    x[1].bytes(),
                    channel * Tables.SIZE,
                    run == 1 ? Tables.SIZE : 0,
                    x[0].bytes(),
                    y[0].bytes(),
                    at,
                    end);
                at = end;
              }
            });
  }

  private static void lookUp(
      byte[] tables, int firstTable, int tableStep, byte[] in, byte[] out, int from, int to) {
    for (int i = from, table = firstTable; i < to; i++, table += tableStep) {
      out[i] = tables[table + (in[i] & 0xFF)];
    }
  }
}
