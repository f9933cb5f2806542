package dev.octet.internal.conformance.generate;

import dev.octet.internal.ir.Node;
import dev.octet.internal.tensor.Shape;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A valid sliding window over an image: the shapes and attributes of a convolution or a pool. */
record Geometry(
    int[] image, int[] kernel, int[] strides, int[] dilations, int[] pads, String autoPad) {
  private static final String EXPLICIT = "NOTSET";

  static Geometry over(Choices draw, int[] image, boolean mayDilate) {
    int rank = image.length;
    int[] kernel = new int[rank];
    int[] strides = new int[rank];
    int[] dilations = new int[rank];
    int[] pads = new int[2 * rank];
    // Most real layers are square and evenly padded, and that is what fast paths look for.
    boolean regular = !draw.oneIn(3);
    int size = draw.oneOf(1, 3, 3, 2, 5);
    int stride = draw.oneOf(1, 1, 2);
    boolean padded = draw.flip();
    for (int axis = 0; axis < rank; axis++) {
      kernel[axis] = regular ? size : draw.between(1, 4);
      strides[axis] = regular ? stride : draw.between(1, 3);
      dilations[axis] = regular || !mayDilate ? 1 : draw.between(1, 2);
      pads[axis] = !padded ? 0 : regular ? size / 2 : draw.below(kernel[axis]);
      pads[axis + rank] = !padded || regular ? pads[axis] : draw.below(kernel[axis]);
      if ((kernel[axis] - 1) * dilations[axis] >= image[axis] + pads[axis] + pads[axis + rank]) {
        kernel[axis] = 1;
        pads[axis] = 0;
        pads[axis + rank] = 0;
      }
    }
    boolean automatic =
        IntStream.range(0, rank).allMatch(i -> dilations[i] == 1 && strides[i] <= kernel[i])
            && draw.oneIn(6);
    String autoPad = automatic ? draw.oneOf("SAME_UPPER", "SAME_LOWER") : EXPLICIT;
    return new Geometry(image, kernel, strides, dilations, pads, autoPad);
  }

  /** Draws an image too, of one to three axes. */
  static Geometry any(Choices draw, boolean mayDilate) {
    int rank = draw.oneOf(2, 2, 2, 2, 2, 1, 3);
    return over(draw, draw.shape(rank, rank, rank == 3 ? 5 : 13), mayDilate);
  }

  /** A three by three window without strides or dilation, over a small image padded in any way. */
  static Geometry threeByThree(Choices draw) {
    int[] ones = {1, 1};
    return new Geometry(
        new int[] {draw.between(3, 6), draw.between(3, 6)},
        new int[] {3, 3},
        ones,
        ones,
        IntStream.range(0, 4).map(side -> draw.below(3)).toArray(),
        draw.oneOf(EXPLICIT, EXPLICIT, EXPLICIT, "SAME_UPPER", "SAME_LOWER"));
  }

  static int[] joined(int first, int second, int[] rest) {
    return IntStream.concat(IntStream.of(first, second), Arrays.stream(rest)).toArray();
  }

  int taps() {
    return Shape.of(kernel).count();
  }

  int[] result() {
    int[] result = new int[image.length];
    for (int axis = 0; axis < image.length; axis++) {
      int slack = pads[axis] + pads[axis + image.length] - (kernel[axis] - 1) * dilations[axis];
      result[axis] = (image[axis] - 1 + (autoPad.equals(EXPLICIT) ? slack : 0)) / strides[axis] + 1;
    }
    return result;
  }

  Node describe(Node node) {
    Node described = node.with("kernel_shape", kernel).with("strides", strides);
    if (Arrays.stream(dilations).anyMatch(dilation -> dilation > 1)) {
      described = described.with("dilations", dilations);
    }
    return autoPad.equals(EXPLICIT)
        ? described.with("pads", pads)
        : described.with("auto_pad", autoPad);
  }
}
