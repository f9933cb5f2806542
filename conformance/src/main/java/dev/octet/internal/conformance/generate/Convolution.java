package dev.octet.internal.conformance.generate;

import dev.octet.internal.ir.Node;
import java.util.List;
import java.util.stream.IntStream;

/** The shapes of a dense, grouped or depthwise convolution. */
record Convolution(Geometry geometry, int batch, int channels, int filters, int groups) {
  static Convolution any(Choices draw) {
    Geometry geometry = Geometry.any(draw, true);
    return over(draw, geometry, draw.oneOf(1, 1, 2), draw.extent(48));
  }

  /** A dense three by three layer with enough channels and filters for Winograd's method. */
  static Convolution threeByThree(Choices draw) {
    return new Convolution(
        Geometry.threeByThree(draw),
        draw.oneOf(1, 1, 2),
        15 + draw.extent(113),
        15 + draw.extent(25),
        1);
  }

  static Convolution over(Choices draw, Geometry geometry, int batch, int channels) {
    List<Integer> divisors =
        IntStream.rangeClosed(1, channels).filter(n -> channels % n == 0).boxed().toList();
    return switch (draw.below(5)) {
      case 0, 1 -> new Convolution(geometry, batch, channels, draw.extent(40), 1);
      case 2 -> new Convolution(geometry, batch, channels, channels, 1);
      case 3 -> new Convolution(geometry, batch, channels, channels, channels);
      default -> {
        int groups = draw.pick(divisors);
        int each = draw.between(1, Math.max(2, 24 / groups));
        yield new Convolution(geometry, batch, channels, groups * each, groups);
      }
    };
  }

  int[] input() {
    return Geometry.joined(batch, channels, geometry.image());
  }

  int[] weights() {
    return Geometry.joined(filters, channels / groups, geometry.kernel());
  }

  int[] output() {
    return Geometry.joined(batch, filters, geometry.result());
  }

  /** Returns how many products each sum has. */
  int depth() {
    return channels / groups * geometry.taps();
  }

  Node describe(Node node) {
    return geometry.describe(node).with("group", groups);
  }
}
