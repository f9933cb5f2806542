package dev.octet.internal.op.quantized;

import static dev.octet.internal.op.quantized.QuantizedProductsTest.microsoft;
import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.internal.op.Call;
import dev.octet.internal.tensor.Shape;
import org.junit.jupiter.api.Test;

class QuantizedElementsTest {
  private static final String ONE = "float32[] 1";
  private static final String HALF = "float32[] 0.5";
  private static final String ZERO = "uint8[] 0";

  @Test
  void addsAndMultipliesWithBroadcasting() {
    String a = "int8[2,1] 2 -100";
    String b = "int8[2] 5 -90";
    assertThat(microsoft("QLinearAdd").on(a, ONE, "", b, HALF, "int8[] 1", ONE))
        .isEqualTo("int8[2,2] 4 -44 -98 -128");
    assertThat(microsoft("QLinearMul").on(a, ONE, "", b, HALF, "int8[] 1", ONE, "int8[] 1"))
        .isEqualTo("int8[2,2] 5 -90 -128 127");
  }

  @Test
  void theRepeatedOperandIsAddedFirst() {
    assertThat(QuantizedArithmetic.swaps(Shape.SCALAR, Shape.of(3))).isTrue();
    assertThat(QuantizedArithmetic.swaps(Shape.of(3, 1), Shape.of(3, 2))).isTrue();
    assertThat(QuantizedArithmetic.swaps(Shape.of(3, 1), Shape.of(3, 1))).isFalse();
    assertThat(QuantizedArithmetic.swaps(Shape.of(3, 1), Shape.of(1))).isTrue();
    assertThat(QuantizedArithmetic.swaps(Shape.of(3), Shape.SCALAR)).isFalse();
  }

  @Test
  void joinsAndChoicesRescaleEachPart() {
    assertThat(
            microsoft("QLinearConcat", "axis", 1L)
                .on(ONE, ZERO, "uint8[2,1] 1 2", ONE, ZERO, "uint8[2,1] 20 30", HALF, "uint8[] 10"))
        .isEqualTo("uint8[2,2] 1 5 2 10");
    assertThat(
            microsoft("QLinearWhere")
                .on(
                    "bool[2] 1 0",
                    "uint8[] 8",
                    HALF,
                    ZERO,
                    "uint8[2] 1 2",
                    ONE,
                    ZERO,
                    ONE,
                    "uint8[] 100"))
        .isEqualTo("uint8[2] 104 102");
  }

  @Test
  void meansRoundOnce() {
    String x = "uint8[1,2,2] 1 2 3 6";
    assertThat(microsoft("QLinearGlobalAveragePool").on(x, ONE, ZERO, ONE, "uint8[] 1"))
        .isEqualTo("uint8[1,2,1] 3 5");
    assertThat(
            microsoft("QLinearGlobalAveragePool", "channels_last", 1L)
                .on(x, ONE, "uint8[] 1", HALF, ZERO))
        .isEqualTo("uint8[1,1,2] 2 6");
    assertThat(
            microsoft("QLinearReduceMean", "axes", new long[] {0, -1}, "keepdims", 0L)
                .on(x, ONE, "", HALF))
        .isEqualTo("uint8[2] 3 9");
  }

  @Test
  void averagesCountPaddingOnlyWhenAsked() {
    for (long counts = 0; counts < 2; counts++) {
      Call pool =
          microsoft(
              "QLinearAveragePool",
              "kernel_shape",
              new long[] {2},
              "pads",
              new long[] {1, 0},
              "count_include_pad",
              counts);
      assertThat(pool.on("uint8[1,1,2] 8 4", ONE, ZERO, ONE, ZERO))
          .isEqualTo(counts == 0 ? "uint8[1,1,2] 8 6" : "uint8[1,1,2] 4 6");
    }
  }

  @Test
  void activationsActOnRealValues() {
    assertThat(microsoft("QLinearLeakyRelu", "alpha", 0.25f).on("int8[2] -100 100", ONE, "", ONE))
        .isEqualTo("int8[2] -25 100");
    assertThat(microsoft("QLinearSigmoid").on("int8[3] -100 0 1", ONE, "", "float32[] 0.01"))
        .isEqualTo("int8[3] 0 50 73");
  }

  @Test
  void softmaxFlattensOnlyInOldOpsets() {
    String x = "uint8[1,2,2] 5 5 5 6";
    String step = "float32[] 0.00390625";
    assertThat(microsoft("QLinearSoftmax", "opset", 13L, "axis", 1L).on(x, ONE, ZERO, step, ZERO))
        .isEqualTo("uint8[1,2,2] 128 69 128 187");
    assertThat(microsoft("QLinearSoftmax", "opset", 11L).on(x, ONE, ZERO, step, ZERO))
        .isEqualTo("uint8[1,2,2] 45 45 45 122");
  }
}
