package dev.octet.internal.op.quantized;

import dev.octet.internal.ir.Node;
import dev.octet.internal.math.ByteScale;
import dev.octet.internal.math.QuantMath;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Target;
import dev.octet.internal.op.Window;
import dev.octet.internal.tensor.Shape;
import java.util.Arrays;
import java.util.List;

/** QLinearAveragePool: real values are summed in row order, as ONNX Runtime does. */
record QuantizedAveragePool(
    Window.Attributes attributes, ImageLayout layout, boolean countsPadding, Operator global)
    implements UnaryByteOperator {
  private static final int TERM_COST = 30;

  static Operator of(Node node, Target target) {
    return new QuantizedAveragePool(
        Window.Attributes.of(node),
        ImageLayout.of(node),
        node.getFlag("count_include_pad", false),
        QuantizedMean.globalPool(node, target));
  }

  @Override
  public Shape shape(Shape input) {
    int[] output = attributes.over(layout.spatial(input)).output();
    return layout.shape(input.dim(0), layout.channels(input), output);
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Shape images = in.shape(0);
    Window window = attributes.over(layout.spatial(images));
    if (!window.isPadded() && Arrays.equals(window.kernel(), window.input())) {
      return global.bind(in, outputs);
    }
    int channels = layout.channels(images);
    int area = Shape.of(window.input()).count();
    int pixels = Shape.of(window.output()).count();
    int taps = Shape.of(window.kernel()).count();
    boolean isLast = layout == ImageLayout.CHANNELS_LAST;
    return (x, y, workers) -> {
      ByteScale input = INPUT.read(x);
      ByteScale output = OUTPUT.read(x);
      byte[] data = x[0].bytes();
      workers.forEach(
          images.size(0) * pixels,
          (long) y[0].count() * taps * TERM_COST,
          (tile, scratch) -> {
            int[] covered = scratch.ints(0, Math.min(taps, area));
            int count = cover(window, tile % pixels, covered);
            int source = tile / pixels * area * channels;
            int target = tile / pixels * pixels * channels;
            for (int channel = 0; channel < channels; channel++) {
              float sum = 0;
              for (int i = 0; i < count; i++) {
                int at = isLast ? covered[i] * channels + channel : channel * area + covered[i];
                sum += input.dequantize(data[source + at]);
              }
              int at =
                  isLast ? tile % pixels * channels + channel : channel * pixels + tile % pixels;
              y[0].bytes()[target + at] =
                  quantize(sum / (float) (countsPadding ? taps : count), output);
            }
          });
    };
  }

  /** Here the zero point is added before rounding. */
  private static byte quantize(float mean, ByteScale scale) {
    float value = mean / scale.scale() + (float) scale.zeroPoint();
    return (byte) QuantMath.round(value, 0, scale.min(), scale.max());
  }

  /** Lists the input pixels under one position of the window in row order, and counts them. */
  private static int cover(Window window, int position, int[] pixels) {
    int count = 1;
    int pitch = 1;
    int rest = position;
    pixels[0] = 0;
    for (int axis = window.rank() - 1; axis >= 0; axis--) {
      int dilation = window.dilations()[axis];
      int start = rest % window.output()[axis] * window.strides()[axis] - window.padsBefore()[axis];
      int end = Math.min(window.input()[axis], start + (window.kernel()[axis] - 1) * dilation + 1);
      int first = start < 0 ? Math.floorMod(start, dilation) : start;
      int inside = Math.max(0, Math.floorDiv(end - 1 - first, dilation) + 1);
      for (int i = count * inside - 1; i >= 0; i--) {
        pixels[i] = pixels[i % count] + (first + i / count * dilation) * pitch;
      }
      count *= inside;
      pitch *= window.input()[axis];
      rest /= window.output()[axis];
    }
    return count;
  }
}
