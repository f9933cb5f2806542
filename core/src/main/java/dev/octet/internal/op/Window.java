package dev.octet.internal.op;

import static dev.octet.internal.op.Operator.check;

import dev.octet.internal.ir.Node;
import dev.octet.internal.tensor.Budget;
import dev.octet.internal.tensor.Shape;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Where a sliding window lies on each spatial axis, for convolutions and pools. With {@code
 * ceil_mode} the last window may reach beyond {@code padsAfter}.
 *
 * @param input the spatial extents; negative where unknown, and then so is the output's
 */
public record Window(
    int[] input,
    int[] kernel,
    int[] strides,
    int[] dilations,
    int[] padsBefore,
    int[] padsAfter,
    int[] output) {
  /** The attributes that describe a window, before the input is known. Absent lists are empty. */
  public record Attributes(
      int[] kernel, int[] strides, int[] dilations, int[] pads, String autoPad, boolean ceilMode) {
    private static final Set<String> AUTO_PADS =
        Set.of("", "NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER");

    public static Attributes of(Node node) {
      String autoPad = node.getString("auto_pad", "NOTSET");
      check(AUTO_PADS.contains(autoPad), "unknown auto_pad '%s'", autoPad);
      return new Attributes(
          atLeast(1, node, "kernel_shape"),
          atLeast(1, node, "strides"),
          atLeast(1, node, "dilations"),
          atLeast(0, node, "pads"),
          autoPad,
          node.getFlag("ceil_mode", false));
    }

    /** Places a pool's window, whose extents are an attribute. */
    public Window over(int[] input) {
      return over(input, kernel, true);
    }

    /** Places a window with the given extents, which a convolution takes from its weights. */
    public Window over(int[] input, int[] extents) {
      return over(input, extents, false);
    }

    private Window over(int[] input, int[] extents, boolean pool) {
      int rank = input.length;
      check(
          extents.length == rank,
          "the kernel has %s axes but the input has %s spatial ones",
          extents.length,
          rank);
      check(
          kernel.length == 0 || Arrays.equals(kernel, extents),
          "kernel_shape does not match the weights");
      int[] allPads = orFilled("pads", pads, 2 * rank, 0);
      Window window =
          new Window(
              input,
              extents,
              orFilled("strides", strides, rank, 1),
              orFilled("dilations", dilations, rank, 1),
              Arrays.copyOf(allPads, rank),
              Arrays.copyOfRange(allPads, rank, 2 * rank),
              new int[rank]);
      Arrays.setAll(
          window.output,
          axis -> input[axis] < 0 ? Shape.UNKNOWN_EXTENT : place(window, axis, pool));
      return window;
    }

    /** Settles one axis's padding and returns its output extent. */
    private int place(Window window, int axis, boolean pool) {
      long size = window.input[axis];
      long stride = window.strides[axis];
      check(window.kernel[axis] > 0, "the kernel is empty");
      long reach = (window.kernel[axis] - 1L) * window.dilations[axis] + 1;
      check(reach <= Budget.MAX_ELEMENTS, "the dilated kernel is too large");
      if (autoPad.startsWith("SAME")) {
        long total = Math.max(0, ((size + stride - 1) / stride - 1) * stride + reach - size);
        window.padsBefore[axis] =
            (int) (autoPad.equals("SAME_UPPER") ? total / 2 : (total + 1) / 2);
        window.padsAfter[axis] = (int) total - window.padsBefore[axis];
      } else if (autoPad.equals("VALID")) {
        window.padsBefore[axis] = 0;
        window.padsAfter[axis] = 0;
      }
      if (size == 0) {
        return 0;
      }
      long padded = size + window.padsBefore[axis] + window.padsAfter[axis];
      check(padded <= Budget.MAX_ELEMENTS, "the padded input is too large");
      // ONNX divides towards zero, so a pool that overhangs by less than a stride has an output.
      long room = padded - reach;
      long steps = ceilMode ? Math.floorDiv(room + stride - 1, stride) : room / stride;
      check(
          pool ? steps >= -1 : room >= 0,
          "the window of %s is larger than the padded input of %s",
          reach,
          padded);
      boolean startsInPadding = ceilMode && steps * stride >= size + window.padsBefore[axis];
      return (int) (startsInPadding ? steps : steps + 1);
    }

    private static int[] atLeast(int least, Node node, String attribute) {
      int[] values = node.getInts(attribute);
      for (int value : values) {
        check(value >= least, "%s must be at least %s, not %s", attribute, least, value);
      }
      return values;
    }

    private static int[] orFilled(String attribute, int[] values, int length, int fallback) {
      if (values.length == 0) {
        return IntStream.range(0, length).map(axis -> fallback).toArray();
      }
      check(
          values.length == length, "%s needs %s values, not %s", attribute, length, values.length);
      return values;
    }
  }

  public int rank() {
    return input.length;
  }

  public boolean isPadded() {
    return Arrays.stream(padsBefore).anyMatch(pad -> pad > 0)
        || Arrays.stream(padsAfter).anyMatch(pad -> pad > 0);
  }
}
