package dev.octet.internal.quantize.calibrate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.internal.rewrite.Sketch;
import dev.octet.internal.tensor.NdArray;
import java.util.List;
import org.junit.jupiter.api.Test;

class FingerprintTest {
  private static String of(float weight, long axis, String slope, String order) {
    return Fingerprint.of(
        new Sketch(17)
            .input("x", 2, 2)
            .constant("w", NdArray.ofFloats(new float[] {weight, 2}, 2))
            .longs("axes", axis)
            .nodes(
                "m = Mul(x, w)",
                "r = LeakyRelu(m) alpha=" + slope,
                "t = Transpose(r) perm=" + order,
                "y = ReduceSum(t, axes)")
            .output("y")
            .written());
  }

  @Test
  void weightsIntegersAndAttributesAllCount() {
    assertThat(
            List.of(
                of(1, 0, "0.5", "[1,0]"),
                of(3, 0, "0.5", "[1,0]"),
                of(1, 1, "0.5", "[1,0]"),
                of(1, 1 << 24, "0.5", "[1,0]"),
                of(1, (1 << 24) + 1, "0.5", "[1,0]"),
                of(1, 0, "0.25", "[1,0]"),
                of(1, 0, "0.5", "[0,1]")))
        .doesNotHaveDuplicates();
  }

  @Test
  void staysWhatSavedStatisticsHold() {
    assertThat(of(1, 0, "0.5", "[1,0]")).isEqualTo("2466a737");
  }
}
