package dev.octet.internal.math;

import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.DataType;
import org.junit.jupiter.api.Test;

class QuantMathTest {
  @Test
  void knowsTheRangeOfEachType() {
    assertThat(QuantMath.min(DataType.INT4)).isEqualTo(-8);
    assertThat(QuantMath.max(DataType.INT4)).isEqualTo(7);
    assertThat(QuantMath.min(DataType.UINT16)).isZero();
    assertThat(QuantMath.max(DataType.UINT16)).isEqualTo(65_535);
    assertThat(QuantMath.min(DataType.INT32)).isEqualTo(Integer.MIN_VALUE);
    assertThat(QuantMath.max(DataType.INT32)).isEqualTo(Integer.MAX_VALUE);
  }

  @Test
  void roundsTiesToEvenBeforeAddingTheZeroPoint() {
    assertThat(QuantMath.quantize(1, 2, 3, 0, 255)).isEqualTo(3);
    assertThat(QuantMath.quantize(3, 2, 3, 0, 255)).isEqualTo(5);
    assertThat(QuantMath.requantize(5, 0.5f, 1, 0, 255)).isEqualTo(3);
  }

  @Test
  void clampsInfinitiesAndSendsNanToTheLeastValue() {
    ByteScale scale = new ByteScale(0.5f, 7, true);
    assertThat(scale.quantize(Float.POSITIVE_INFINITY)).isEqualTo((byte) 127);
    assertThat(scale.quantize(Float.NEGATIVE_INFINITY)).isEqualTo((byte) -128);
    assertThat(scale.quantize(Float.NaN)).isEqualTo((byte) -128);
  }

  @Test
  void valuesBeyondInt32Saturate() {
    assertThat(QuantMath.round(3e9f, 0, 0, 255)).isEqualTo(255);
    assertThat(QuantMath.round(-3e9f, 0, 0, 255)).isZero();
  }

  @Test
  void dynamicRangesHoldZero() {
    assertThat(QuantMath.dynamicScale(0, 0)).isEqualTo(new ByteScale(1, 0, false));
    assertThat(QuantMath.dynamicScale(100, 510)).isEqualTo(new ByteScale(2, 0, false));
    assertThat(QuantMath.dynamicScale(-510, -3)).isEqualTo(new ByteScale(2, 255, false));
    assertThat(QuantMath.dynamicScale(-3, 2).zeroPoint()).isEqualTo(153);
  }

  @Test
  void addsAndMultipliesRealValues() {
    ByteScale halves = new ByteScale(0.5f, 200, false);
    ByteScale twos = new ByteScale(2, 10, false);
    ByteScale ones = new ByteScale(1, 100, false);
    byte minusFour = (byte) 192;
    byte six = 13;
    assertThat(QuantMath.Addition.of(halves, twos, ones).apply(minusFour, six))
        .isEqualTo((byte) 102);
    assertThat(QuantMath.Multiplication.of(halves, twos, ones).apply(minusFour, six))
        .isEqualTo((byte) 76);
  }
}
