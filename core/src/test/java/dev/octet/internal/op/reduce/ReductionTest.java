package dev.octet.internal.op.reduce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.octet.internal.op.Call;
import dev.octet.internal.tensor.NdArray;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReductionTest {
  /** Adding 1 to this changes nothing in float32, so the order of a sum shows in its result. */
  private static final String BIG = "16777216";

  @Test
  void emptyGroupsGiveTheNeutralValue() {
    Map.of(
            "ReduceSum",
            "0",
            "ReduceProd",
            "1",
            "ReduceMax",
            "-Infinity",
            "ReduceLogSumExp",
            "-Infinity",
            "ReduceMean",
            "NaN")
        .forEach(
            (type, value) ->
                assertThat(Call.of(type).on("float32[0]")).isEqualTo("float32[1] " + value));
    assertThat(Call.of("ReduceMax").on("int8[0]")).isEqualTo("int8[1] -128");
    assertThat(Call.of("ReduceMin").on("uint8[0]")).isEqualTo("uint8[1] 255");
    assertThat(Call.of("ReduceMin").on("bool[0]")).isEqualTo("bool[1] 1");
    Call.of("ArgMax").refuses("is empty", "float32[0]");
  }

  @Test
  void noAxesStillAppliesTheElementwisePart() {
    assertThat(Call.of("ReduceSumSquare", "noop_with_empty_axes", 1).on("float32[2] -3 2"))
        .isEqualTo("float32[2] 9 4");
    assertThat(Call.of("ReduceL1").on("int32[] -3")).isEqualTo("int32[] 3");
  }

  @Test
  void axesNeedNotBeNeighbours() {
    assertThat(Call.of("ReduceSum", "keepdims", 0).on("int64[2,2,2,2]", "int64[2] -1 1"))
        .isEqualTo("int64[2,2] 10 18 42 50");
    assertThat(Call.of("ReduceMean", "keepdims", 0).on("float32[2,2,2]", "int64[2] 0 2"))
        .isEqualTo("float32[2] 2.5 4.5");
    Call.of("ReduceSum").refuses("axis 2 is out of range", "float32[2,2]", "int64[1] 2");
  }

  @Test
  void floatSumsAddInOnnxRuntimesOrder() {
    String row = " %s 1 1 1 -%s 1 1 1".formatted(BIG, BIG);
    Call sum = Call.of("ReduceSum", "keepdims", 0);
    assertThat(sum.on("float32[1,8]" + row, "int64[1] 1")).isEqualTo("float32[1] 6");
    assertThat(sum.on("float32[8,1]" + row, "int64[1] 0")).isEqualTo("float32[1] 3");
    String fours = " %s 0 0 0 1 1 1 1".formatted(BIG);
    assertThat(sum.on("float32[1,8,1]" + fours, "int64[1] 1"))
        .isEqualTo("float32[1,1] 1.6777216E7");
    assertThat(sum.on("float32[2,8,1]" + fours + fours, "int64[1] 1"))
        .isEqualTo("float32[2,1] 1.677722E7 1.677722E7");
  }

  @Test
  void logSumExpDoesNotOverflow() {
    NdArray result = Call.of("ReduceLogSumExp").run(Call.tensor("float64[2] 1000 1000"))[0];
    assertThat(result.getDouble(0)).isCloseTo(1000 + Math.log(2), within(1e-12));
  }

  @Test
  void tiesGoToTheFirstOrTheLast() {
    String values = "float32[4] -0.0 5 5 0";
    assertThat(Call.of("ArgMax").on(values)).isEqualTo("int64[1] 1");
    assertThat(Call.of("ArgMin", "select_last_index", 1, "keepdims", 0).on(values))
        .isEqualTo("int64[] 3");
  }

  @Test
  void runningTotalsGoEitherWay() {
    assertThat(Call.of("CumSum", "exclusive", 1, "reverse", 1).on("int32[3,2]", "int32[] 0"))
        .isEqualTo("int32[3,2] 6 8 4 5 0 0");
    assertThat(Call.of("CumProd").on("float32[3] 2 3 4", "int64[] -1"))
        .isEqualTo("float32[3] 2 6 24");
  }

  @Test
  void lossesWeighAndIgnoreLabels() {
    Call loss = Call.of("NegativeLogLikelihoodLoss", "ignore_index", -1);
    assertThat(loss.on("float32[3,2]", "int64[3] 1 -1 0", "float32[2] 3 1"))
        .isEqualTo("float32[] -3.25");
    loss.refuses("label 2 is out of range", "float32[1,2]", "int64[1] 2");
    assertThat(Call.of("SoftmaxCrossEntropyLoss").on("float32[1,2] 500 500", "int64[1] 0"))
        .isEqualTo("float32[] 0.6931472");
  }
}
