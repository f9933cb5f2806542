package dev.octet.internal.op.elementwise;

import dev.octet.internal.tensor.SmallFloat;

/**
 * Shortcuts between float16 and float32 for finite values, since a float16 model converts every
 * tensor. They give the results of {@link SmallFloat#FLOAT16}.
 */
final class Half {
  private static final int SIGN = 0x8000;
  private static final int INFINITY = 0x7C00;
  private static final int DROPPED_BITS = 13;
  private static final int BIAS_GAP = (127 - 15) << 23;
  private static final int SMALLEST_NORMAL = 0x400;
  private static final float SUBNORMAL_STEP = 0x1p-24f;
  private static final float LARGEST = 65504;

  private Half() {}

  static float toFloat(short half) {
    int magnitude = half & (SIGN - 1);
    if (magnitude >= INFINITY) {
      return SmallFloat.FLOAT16.decode(half);
    }
    int bits =
        magnitude < SMALLEST_NORMAL
            ? Float.floatToRawIntBits(magnitude * SUBNORMAL_STEP)
            : (magnitude << DROPPED_BITS) + BIAS_GAP;
    return Float.intBitsToFloat((half & SIGN) << Short.SIZE | bits);
  }

  static short fromFloat(float value) {
    float magnitude = Math.abs(value);
    if (!(magnitude <= LARGEST)) {
      return (short) SmallFloat.FLOAT16.encode(value, false);
    }
    int sign = Float.floatToRawIntBits(value) >>> Short.SIZE & SIGN;
    if (magnitude < SMALLEST_NORMAL * SUBNORMAL_STEP) {
      return (short) (sign | (int) Math.rint(magnitude / SUBNORMAL_STEP));
    }
    int bits = Float.floatToRawIntBits(magnitude) - BIAS_GAP;
    int justUnderHalf = (1 << (DROPPED_BITS - 1)) - 1;
    int odd = bits >> DROPPED_BITS & 1;
    return (short) (sign | (bits + justUnderHalf + odd) >> DROPPED_BITS);
  }
}
