package dev.octet.internal.op.elementwise;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The float32 power that ONNX Runtime gets from the GNU C library. It is not correctly rounded, so
 * matching it takes the same approximation: 2^(y log2 x) in float64, with the interval centres and
 * coefficients that Arm published for it.
 */
final class FloatPower {
  private static final int FRACTION_BITS = 23;
  private static final int INTERVAL_BITS = 4;

  /** The bits of the lowest reduced argument, a little under the root of one half. */
  private static final int LOWEST_REDUCED = 0x3f330000;

  private static final double[] INVERSE_CENTRES = {
    0x1.661ec79f8f3bep+0, 0x1.571ed4aaf883dp+0, 0x1.49539f0f010bp+0, 0x1.3c995b0b80385p+0,
    0x1.30d190c8864a5p+0, 0x1.25e227b0b8eap+0, 0x1.1bb4a4a1a343fp+0, 0x1.12358f08ae5bap+0,
    0x1.0953f419900a7p+0, 0x1p+0, 0x1.e608cfd9a47acp-1, 0x1.ca4b31f026aap-1,
    0x1.b2036576afce6p-1, 0x1.9c2d163a1aa2dp-1, 0x1.886e6037841edp-1, 0x1.767dcf5534862p-1
  };
  private static final double[] CENTRE_LOGS =
      Arrays.stream(INVERSE_CENTRES).map(c -> -StrictMath.log(c) / StrictMath.log(2)).toArray();
  private static final double[] LOG_SERIES = {
    0x1.27616c9496e0bp-2,
    -0x1.71969a075c67ap-2,
    0x1.ec70a6ca7baddp-2,
    -0x1.7154748bef6c8p-1,
    0x1.71547652ab82bp0
  };

  private static final int STEPS = 32;
  private static final double[] STEP_POWERS =
      IntStream.range(0, STEPS).mapToDouble(i -> StrictMath.pow(2, (double) i / STEPS)).toArray();
  private static final double[] EXP_SERIES = {
    0x1.c6af84b912394p-5, 0x1.ebfce50fac4f3p-3, 0x1.62e42ff0c52d6p-1, 1
  };

  /** Beyond this binary exponent every result is zero or infinite. */
  private static final double OUT_OF_RANGE = 200;

  private FloatPower() {}

  static float of(float x, float y) {
    boolean ordinary =
        x != 0 && Float.isFinite(x) && Float.isFinite(y) && (x > 0 || y == Math.rint(y));
    if (!ordinary) {
      return (float) wide(x, y);
    }
    double exponent = Math.max(-OUT_OF_RANGE, Math.min(y * log2(Math.abs(x)), OUT_OF_RANGE));
    float magnitude = (float) exp2(exponent);
    return x < 0 && y % 2 != 0 ? -magnitude : magnitude;
  }

  /** Returns the float64 power with C's special cases, which differ from Java's for 1 and -1. */
  static double wide(double x, double y) {
    return x == 1 || x == -1 && Double.isInfinite(y) ? 1 : StrictMath.pow(x, y);
  }

  private static double log2(float x) {
    if (x < Float.MIN_NORMAL) {
      return log2(x * (1 << FRACTION_BITS)) - FRACTION_BITS;
    }
    int bits = Float.floatToRawIntBits(x);
    int above = bits - LOWEST_REDUCED;
    int exponent = above >> FRACTION_BITS;
    int interval = above >> (FRACTION_BITS - INTERVAL_BITS) & (INVERSE_CENTRES.length - 1);
    double reduced = Float.intBitsToFloat(bits - (exponent << FRACTION_BITS));
    double r = reduced * INVERSE_CENTRES[interval] - 1;
    return series(LOG_SERIES, r) * r + (CENTRE_LOGS[interval] + exponent);
  }

  private static double exp2(double x) {
    int steps = (int) Math.rint(x * STEPS);
    double scale =
        Math.scalb(STEP_POWERS[Math.floorMod(steps, STEPS)], Math.floorDiv(steps, STEPS));
    return series(EXP_SERIES, x - (double) steps / STEPS) * scale;
  }

  private static double series(double[] coefficients, double x) {
    double sum = 0;
    for (double coefficient : coefficients) {
      sum = sum * x + coefficient;
    }
    return sum;
  }
}
