package dev.octet.internal.op.signal;

import static dev.octet.internal.op.Operator.check;

import dev.octet.DataType;
import dev.octet.internal.op.Expect;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.Arrays;
import java.util.List;

/** MelWeightMatrix: triangular filters that take a one-sided spectrum to the mel scale. */
record MelWeightMatrix(DataType result) implements Operator {
  private static final double MEL_FACTOR = 2595;
  private static final double MEL_CORNER_HERTZ = 700;

  @Override
  public DataType type(Inputs in, int output) {
    Expect.integers(in, 0, 1, 2);
    in.requireType(2, DataType::isInteger);
    in.commonType(3, 4);
    return result;
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    int bins = Expect.extent(in, 1, "dft_length", 1) / 2 + 1;
    return List.of(Shape.of(bins, Expect.extent(in, 0, "num_mel_bins", 0)));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    int bins = outputs.get(0).size(0);
    int filters = outputs.get(0).size(1);
    return (x, y, workers) -> {
      int[] edges = edges(x, filters + 2, bins);
      for (int bin = 0; bin < bins; bin++) {
        for (int i = 0; i < filters; i++) {
          y[0].setDouble(bin * filters + i, triangle(bin, edges[i], edges[i + 1], edges[i + 2]));
        }
      }
    };
  }

  private static int[] edges(NdArray[] in, int count, int bins) {
    double rate = Expect.single(in[2], "sample_rate").getDouble(0);
    double lower = Expect.single(in[3], "lower_edge_hertz").getDouble(0);
    double upper = Expect.single(in[4], "upper_edge_hertz").getDouble(0);
    double points = in[1].getDouble(0) + 1;
    check(
        rate > 0 && lower >= 0 && lower <= upper && Math.floor(points * upper / rate) < bins,
        "the band from %s to %s Hz does not fit the sample rate %s",
        lower,
        upper,
        rate);
    // ONNX divides by the number of edges and not of gaps, so the last falls short of the band's.
    double step = (mel(upper) - mel(lower)) / count;
    int[] edges = new int[count];
    Arrays.setAll(edges, i -> (int) (points * hertz(mel(lower) + i * step) / rate));
    return edges;
  }

  private static double mel(double hertz) {
    return MEL_FACTOR * StrictMath.log10(1 + hertz / MEL_CORNER_HERTZ);
  }

  private static double hertz(double mel) {
    return MEL_CORNER_HERTZ * (StrictMath.pow(10, mel / MEL_FACTOR) - 1);
  }

  private static double triangle(int bin, int low, int peak, int high) {
    if (bin == peak) {
      return 1;
    }
    if (bin <= low || bin >= high) {
      return 0;
    }
    return bin < peak ? (double) (bin - low) / (peak - low) : (double) (high - bin) / (high - peak);
  }
}
