package dev.octet.internal.math;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class FloatFunctionsTest {
  @Test
  void staysCloseToThePreciseFunctions() {
    for (float x = -20; x <= 20; x += 0x1p-6f) {
      assertThat((double) FloatFunctions.erf(x)).isCloseTo(PreciseErf.erf(x), within(2e-7));
      assertThat((double) FloatFunctions.tanh(x)).isCloseTo(Math.tanh(x), within(5e-7));
      assertThat((double) FloatFunctions.sigmoid(x))
          .isCloseTo(1 / (1 + Math.exp(-x)), within(3e-7));
      assertThat(FloatFunctions.exp(x - 20, -88f, -127) / Math.exp(x - 20))
          .isCloseTo(1, within(3e-7));
    }
  }

  @Test
  void preciseErfHasTheTabulatedValues() {
    assertThat(PreciseErf.erf(0.5)).isCloseTo(0.5204998778130465, within(1e-15));
    assertThat(PreciseErf.erf(-2)).isCloseTo(-0.9953222650189527, within(1e-15));
  }

  @Test
  void keepsNanAndSaturatesAtInfinity() {
    assertThat(FloatFunctions.erf(Float.NaN)).isNaN();
    assertThat(FloatFunctions.tanh(Float.NaN)).isNaN();
    assertThat(FloatFunctions.sigmoid(Float.NaN)).isNaN();
    assertThat(FloatFunctions.erf(Float.NEGATIVE_INFINITY)).isEqualTo(-1f);
    assertThat(FloatFunctions.sigmoid(Float.NEGATIVE_INFINITY)).isZero();
  }

  @Test
  void theSplitDecidesWhetherSubnormalsSurvive() {
    assertThat(FloatFunctions.exp(-88f, -88.3f, -127)).isZero();
    assertThat(FloatFunctions.exp(-100f, -103f, -100)).isEqualTo((float) Math.exp(-100));
  }
}
