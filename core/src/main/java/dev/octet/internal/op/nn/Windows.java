package dev.octet.internal.op.nn;

import dev.octet.internal.kernel.f32.FloatKernels;
import dev.octet.internal.kernel.f32.Taps;
import dev.octet.internal.op.Window;
import dev.octet.internal.tensor.Shape;

/** What the operators with a sliding window over channels-first images share. */
final class Windows {
  private Windows() {}

  /** Returns the extents after the batch and the channel axis. */
  static int[] spatial(Shape shape) {
    return shape.slice(2, shape.rank()).dims();
  }

  static Shape outputShape(int images, int channels, int[] spatial) {
    return Shape.of(images, channels).concat(Shape.of(spatial));
  }

  static Taps taps(FloatKernels kernels, Window window) {
    return new Taps(
        kernels,
        window.input(),
        window.kernel(),
        window.strides(),
        window.dilations(),
        window.padsBefore(),
        window.output());
  }
}
