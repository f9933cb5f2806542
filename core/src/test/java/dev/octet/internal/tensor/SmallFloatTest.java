package dev.octet.internal.tensor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class SmallFloatTest {
  @Test
  void everyFiniteCodeSurvivesTheRoundTripAndTiesGoToEven() {
    for (SmallFloat format : SmallFloat.values()) {
      int largest = format.encode(Double.POSITIVE_INFINITY, true);
      for (int code = 0; code < largest; code++) {
        double middle = ((double) format.decode(code) + format.decode(code + 1)) / 2;
        int[] encoded = {
          format.encode(format.decode(code), false),
          format.encode(middle, false),
          format.encode(Math.nextUp(middle), false)
        };
        if (!Arrays.equals(encoded, new int[] {code, code + code % 2, code + 1})) {
          throw new AssertionError(format + " at " + code + " gives " + Arrays.toString(encoded));
        }
      }
    }
  }

  @Test
  void theRangesAreThoseOfTheSpecification() {
    assertThat(Arrays.stream(SmallFloat.values()).map(SmallFloat::largest))
        .containsExactly(65504f, 0x1.FEp127f, 448f, 240f, 57344f, 57344f, 6f);
    assertThat(SmallFloat.FLOAT16.decode(1)).isEqualTo(0x1p-24f);
  }

  @Test
  void overflowGivesInfinityOrNaNUnlessItSaturates() {
    assertThat(SmallFloat.FLOAT16.encode(-65520, false)).isEqualTo(0xFC00);
    assertThat(SmallFloat.E4M3FN.encode(465, false)).isEqualTo(0x7F);
    assertThat(SmallFloat.E4M3FN.encode(-1e9, true)).isEqualTo(0xFE);
    assertThat(SmallFloat.E4M3FNUZ.encode(1e9, false)).isEqualTo(0x80);
    assertThat(SmallFloat.E4M3FNUZ.encode(-0.0, false)).isZero();
  }
}
