package dev.octet.internal.math;

/** How the bytes of an int8 or uint8 tensor stand for real numbers. */
public record ByteScale(float scale, int zeroPoint, boolean signed) {
  public int min() {
    return signed ? Byte.MIN_VALUE : 0;
  }

  public int max() {
    return min() + 0xFF;
  }

  /** Returns what to {@code and} a sign-extended byte with to get its value. */
  public int mask() {
    return signed ? -1 : 0xFF;
  }

  public int value(byte stored) {
    return stored & mask();
  }

  /** Returns the distance from the zero point. */
  public int steps(byte stored) {
    return value(stored) - zeroPoint;
  }

  public byte quantize(float real) {
    return (byte) QuantMath.quantize(real, scale, zeroPoint, min(), max());
  }

  public float dequantize(byte stored) {
    return QuantMath.dequantize(value(stored), scale, zeroPoint);
  }

  public byte requantize(int sum, float multiplier) {
    return (byte) QuantMath.requantize(sum, multiplier, zeroPoint, min(), max());
  }
}
