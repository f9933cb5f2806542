package dev.octet.internal.tensor;

import dev.octet.DataType;

/** The floating-point formats narrower than 32 bits, to and from their bits. */
public enum SmallFloat {
  FLOAT16(5, 10, 15, 0x7BFF, Specials.IEEE),
  BFLOAT16(8, 7, 127, 0x7F7F, Specials.IEEE),
  E4M3FN(4, 3, 7, 0x7E, Specials.NAN_ON_TOP),
  E4M3FNUZ(4, 3, 8, 0x7F, Specials.NAN_FOR_MINUS_ZERO),
  E5M2(5, 2, 15, 0x7B, Specials.IEEE),
  E5M2FNUZ(5, 2, 16, 0x7F, Specials.NAN_FOR_MINUS_ZERO),
  E2M1(2, 1, 1, 0x7, Specials.NONE);

  private enum Specials {
    IEEE,
    NAN_ON_TOP,
    NAN_FOR_MINUS_ZERO,
    NONE
  }

  private final int fractionBits;
  private final int bias;
  private final int signBit;
  private final int largestCode;
  private final Specials specials;

  SmallFloat(int exponentBits, int fractionBits, int bias, int largestCode, Specials specials) {
    this.fractionBits = fractionBits;
    this.bias = bias;
    this.signBit = 1 << (exponentBits + fractionBits);
    this.largestCode = largestCode;
    this.specials = specials;
  }

  public static SmallFloat of(DataType type) {
    return switch (type) {
      case FLOAT16 -> FLOAT16;
      case BFLOAT16 -> BFLOAT16;
      case FLOAT8E4M3FN -> E4M3FN;
      case FLOAT8E4M3FNUZ -> E4M3FNUZ;
      case FLOAT8E5M2 -> E5M2;
      case FLOAT8E5M2FNUZ -> E5M2FNUZ;
      case FLOAT4E2M1 -> E2M1;
      default -> throw new IllegalArgumentException(type + " is not a small signed float");
    };
  }

  /** Returns the largest finite value. */
  public float largest() {
    return decode(largestCode);
  }

  /** Returns the value of a code; bits above the format's width are ignored. */
  public float decode(int code) {
    boolean negative = (code & signBit) != 0;
    int magnitude = code & (signBit - 1);
    if (magnitude > largestCode) {
      if (specials == Specials.IEEE && magnitude == largestCode + 1) {
        return negative ? Float.NEGATIVE_INFINITY : Float.POSITIVE_INFINITY;
      }
      return Float.NaN;
    }
    if (negative && magnitude == 0 && specials == Specials.NAN_FOR_MINUS_ZERO) {
      return Float.NaN;
    }
    int exponent = Math.max(magnitude >> fractionBits, 1);
    int significand = magnitude - ((exponent - 1) << fractionBits);
    float value = (float) Math.scalb((double) significand, exponent - bias - fractionBits);
    return negative ? -value : value;
  }

  /**
   * Rounds to the nearest code, ties to even. Beyond the range, {@code saturate} gives the largest
   * finite value, and otherwise the result is infinity, or NaN where there is none.
   */
  public int encode(double value, boolean saturate) {
    if (Double.isNaN(value)) {
      return nanCode();
    }
    int sign = Double.doubleToRawLongBits(value) < 0 ? signBit : 0;
    int exponent = Math.max(Math.getExponent(value), 1 - bias);
    double significand = Math.rint(Math.scalb(Math.abs(value), fractionBits - exponent));
    double magnitude = significand + ((exponent + bias - 1) << fractionBits);
    if (magnitude <= largestCode) {
      boolean unsignedZero = magnitude == 0 && specials == Specials.NAN_FOR_MINUS_ZERO;
      return unsignedZero ? 0 : sign | (int) magnitude;
    }
    if (saturate || specials == Specials.NONE) {
      return sign | largestCode;
    }
    return specials == Specials.NAN_FOR_MINUS_ZERO ? signBit : sign | (largestCode + 1);
  }

  private int nanCode() {
    return switch (specials) {
      case IEEE -> (largestCode + 1) | (1 << (fractionBits - 1));
      case NAN_ON_TOP -> largestCode + 1;
      case NAN_FOR_MINUS_ZERO, NONE -> signBit;
    };
  }
}
