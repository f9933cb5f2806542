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

  /** Widens each scale until its bias, and any sum of products on top of it, fits int32. */
  static List<Scale> makeRoom(
      List<Scale> scales, float[] weights, Layout layout, NdArray bias, Scale input) {
    double[] largest = new double[scales.size()];
    for (int i = 0; i < bias.count(); i++) {
      largest[i % largest.length] =
          Math.max(largest[i % largest.length], Math.abs(bias.floats()[i]));
    }
    double[] sums = new double[scales.size()];
    layout.forEach(
        (group, from, to) -> {
          for (int i = from; i < to; i++) {
            sums[group] += Math.abs(weights[i]);
          }
        });
    // Only 8-bit inputs are summed in int32. One scale for all stands for an average channel.
    double reach =
        input.type().bits() == Byte.SIZE ? 255.0 * scales.size() / Math.max(bias.count(), 1) : 0;
    return IntStream.range(0, scales.size())
        .mapToObj(
            group -> widen(scales.get(group), largest[group], reach * sums[group], input.step()))
        .toList();
  }

  private static Scale widen(Scale scale, double bias, double products, float inputStep) {
    // Rounding can at most double a weight, which bounds the sum of products.
    double needed = MARGIN * (bias / inputStep + 2 * products) / Integer.MAX_VALUE;
    needed = Math.max(needed, (double) Float.MIN_NORMAL / inputStep);
    return scale.step() < needed ? scale.withStep((float) needed) : scale;
  }
}
