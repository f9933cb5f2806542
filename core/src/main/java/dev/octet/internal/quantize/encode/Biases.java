package dev.octet.internal.quantize.encode;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.quantize.recipe.LayerSettings;
import dev.octet.internal.tensor.NdArray;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Int32 biases, and the widening of weight scales that keeps them from overflowing. */
public final class Biases {
  /** ONNX Runtime's margin, so that rounding cannot take a bias over the edge. */
  private static final double MARGIN = 1.0001;

  /**
   * A bias at the edge of int32 may be cut by this much, a thousandth, to make room for products.
   */
  private static final int MOST_CUT = 1 << 21;

  private static final int INPUT_SPAN = 255;

  private Biases() {}

  /** Returns whether a static product's bias is stored as int32; otherwise it stays float. */
  public static boolean areIntegers(Node node, LayerSettings settings) {
    return node.hasInput(2) && settings.weights().type().isInteger() && settings.blockSize() == 0;
  }

  /** Quantizes a bias with one step for all channels or one for each. */
  public static NdArray quantize(NdArray bias, float[] steps) {
    int[] stored = new int[bias.count()];
    Arrays.setAll(
        stored, i -> (int) Math.rint(bias.floats()[i] / (double) steps[i % steps.length]));
    return NdArray.wrap(DataType.INT32, bias.shape(), stored);
  }

  /** Cuts each bias that leaves its channel's products too little room below the edge of int32. */
  public static void cut(int[] bias, Weight weight) {
    if (Arrays.stream(bias)
        .allMatch(value -> Math.abs((long) value) <= Integer.MAX_VALUE - MOST_CUT)) {
      return;
    }
    long[] sums = new long[weight.scales().size()];
    weight
        .layout()
        .forEach(
            (group, from, to) -> {
              for (int i = from; i < to; i++) {
                sums[group] +=
                    Math.abs(weight.stored().getLong(i) - weight.channel(group).zeroPoint());
              }
            });
    for (int c = 0; c < bias.length; c++) {
      int edge = Integer.MAX_VALUE - (int) Math.min(INPUT_SPAN * sums[c % sums.length], MOST_CUT);
      bias[c] = Math.max(-edge, Math.min(bias[c], edge));
    }
  }

  /** Widens each scale until its bias, and any sum of products on top of it, fits int32. */
  static List<Scale> makeRoom(
      List<Scale> scales, float[] weights, Layout layout, NdArray bias, Scale input) {
    float[] largest = new float[scales.size()];
    for (int i = 0; i < bias.count(); i++) {
      largest[i % largest.length] =
          Math.max(largest[i % largest.length], Math.abs(bias.floats()[i]));
    }
    List<Scale> widened =
        IntStream.range(0, largest.length)
            .mapToObj(
                group ->
                    holding(largest[group], layout.axis() >= 0, scales.get(group), input.step()))
            .toList();
    if (input.type().bits() != Byte.SIZE) {
      // Only 8-bit inputs are summed in int32.
      return widened;
    }
    double[] counted = new double[largest.length];
    double[] rounded = new double[largest.length];
    layout.forEach(
        (group, from, to) -> {
          float step = widened.get(group).step();
          for (int i = from; i < to; i++) {
            float magnitude = Math.abs(weights[i]);
            counted[group] += magnitude < step / 2 ? 0 : magnitude;
            rounded[group] += Math.rint(magnitude / step);
          }
        });
    // Rounding can at most double a weight. One scale for all stands for an average channel.
    double reach = 2.0 * INPUT_SPAN * largest.length / Math.max(bias.count(), 1);
    return IntStream.range(0, largest.length)
        .mapToObj(
            group ->
                INPUT_SPAN * rounded[group] <= MOST_CUT
                    ? widened.get(group)
                    : summing(
                        largest[group] / (double) input.step(),
                        reach * counted[group],
                        widened.get(group)))
        .toList();
  }

  /** ONNX Runtime's guard, with its roundings, which leaves next to no room for the products. */
  private static Scale holding(float bias, boolean perChannel, Scale scale, float inputStep) {
    double span = perChannel ? (float) MARGIN * (2 * bias) : MARGIN * 2 * bias;
    double needed = Math.max(span / (2.0 * Integer.MAX_VALUE), Float.MIN_NORMAL);
    double present = (double) inputStep * scale.step();
    return present < needed ? scale.withStep((float) (scale.step() * (needed / present))) : scale;
  }

  private static Scale summing(double bias, double products, Scale scale) {
    double needed = (bias + products) / Integer.MAX_VALUE;
    boolean fits = scale.step() >= needed || products / scale.step() <= MOST_CUT;
    return fits ? scale : scale.withStep((float) (MARGIN * needed));
  }
}
