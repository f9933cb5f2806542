package dev.octet.internal.conformance.generate;

import static dev.octet.DataType.FLOAT32;

import dev.octet.DataType;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Random;
import java.util.function.IntToDoubleFunction;

/** Tensor contents that favour what breaks arithmetic: rounding ties, extremes and wide ranges. */
final class Values {
  private static final float[] SPECIAL = {
    0f,
    -0f,
    1f,
    -1f,
    0.5f,
    -2.5f,
    Float.MIN_VALUE,
    -Float.MIN_NORMAL,
    Float.MAX_VALUE,
    -Float.MAX_VALUE,
    Float.POSITIVE_INFINITY,
    Float.NEGATIVE_INFINITY,
    Float.NaN
  };

  private final Choices draw;

  Values(Choices draw) {
    this.draw = draw;
  }

  static int least(DataType type) {
    return type.isUnsigned() ? 0 : -(1 << (type.bits() - 1));
  }

  static int most(DataType type) {
    return least(type) + (1 << type.bits()) - 1;
  }

  static NdArray filled(DataType type, int[] shape, IntToDoubleFunction element) {
    NdArray array = NdArray.zeros(type, Shape.of(shape));
    for (int i = 0; i < array.count(); i++) {
      array.setDouble(i, element.applyAsDouble(i));
    }
    return array;
  }

  Random random() {
    return new Random(draw.below(1 << 20) * 0x9E3779B97F4A7C15L);
  }

  NdArray normal(double deviation, int... shape) {
    Random random = random();
    return filled(FLOAT32, shape, i -> random.nextGaussian() * deviation);
  }

  NdArray uniform(double least, double most, int... shape) {
    Random random = random();
    return filled(FLOAT32, shape, i -> least + random.nextDouble() * (most - least));
  }

  /** Finite floats whose sums do not overflow. */
  NdArray floats(int... shape) {
    Random random = random();
    IntToDoubleFunction normal = i -> random.nextGaussian();
    IntToDoubleFunction large = i -> 30 * random.nextGaussian();
    IntToDoubleFunction wide = i -> Math.scalb(random.nextGaussian(), random.nextInt(20) - 14);
    IntToDoubleFunction halves = i -> (random.nextInt(17) - 8) / 2.0;
    IntToDoubleFunction sparse = i -> Math.max(0, random.nextGaussian());
    return filled(FLOAT32, shape, draw.oneOf(normal, large, wide, halves, sparse));
  }

  /** Floats with infinities, NaN, subnormals and both zeros among them. */
  NdArray anyFloats(int... shape) {
    NdArray array = floats(shape);
    if (draw.oneIn(3)) {
      Random random = random();
      for (int i = random.nextInt(4); i < array.count(); i += 1 + random.nextInt(6)) {
        array.floats()[i] = SPECIAL[random.nextInt(SPECIAL.length)];
      }
    }
    return array;
  }

  /** Returns a value that, divided by the scale, is on or next to the middle of two integers. */
  static float nearTie(Random random, float scale, int reach) {
    float tie = (random.nextInt(2 * reach) - reach + 0.5f) * scale;
    return switch (random.nextInt(4)) {
      case 0 -> Math.nextUp(tie);
      case 1 -> Math.nextDown(tie);
      default -> tie;
    };
  }

  NdArray integers(DataType type, int least, int most, int... shape) {
    Random random = random();
    return filled(type, shape, i -> random.nextInt(least, most + 1));
  }

  /** Values of a type of at most 16 bits, including the worst cases for narrow sums. */
  NdArray quantized(DataType type, int... shape) {
    Random random = random();
    int least = least(type);
    int most = most(type);
    double middle = (least + most + 1) / 2.0;
    IntToDoubleFunction even = i -> random.nextInt(least, most + 1);
    IntToDoubleFunction bell =
        i -> Math.max(least, Math.min(middle + random.nextGaussian() * (most - least) / 12, most));
    IntToDoubleFunction tiny = i -> middle + random.nextInt(5) - 2;
    IntToDoubleFunction ends = i -> random.nextBoolean() ? least : most;
    IntToDoubleFunction high = i -> random.nextInt(32) == 0 ? most - 1 : most;
    IntToDoubleFunction low = i -> random.nextInt(32) == 0 ? least + 1 : least;
    return filled(type, shape, draw.oneOf(even, even, bell, bell, tiny, ends, high, low));
  }

  NdArray zeroPoints(DataType type, int... shape) {
    int middle = (least(type) + most(type) + 1) / 2;
    return switch (draw.below(6)) {
      case 0, 1 -> filled(type, shape, i -> middle);
      case 2 -> filled(type, shape, i -> least(type));
      case 3 -> integers(type, middle - 5, middle + 5, shape);
      default -> integers(type, least(type), most(type), shape);
    };
  }

  /** Scales near the given one. Powers of two and short decimals make results land on ties. */
  NdArray scales(double near, int... shape) {
    Random random = random();
    IntToDoubleFunction any = i -> near * (0.5 + 1.5 * random.nextDouble());
    IntToDoubleFunction binary = i -> Math.scalb(1.0, Math.getExponent(any.applyAsDouble(i)));
    IntToDoubleFunction decimal =
        i -> new BigDecimal(any.applyAsDouble(i)).round(new MathContext(1)).doubleValue();
    return filled(FLOAT32, shape, draw.oneOf(binary, decimal, any));
  }
}
