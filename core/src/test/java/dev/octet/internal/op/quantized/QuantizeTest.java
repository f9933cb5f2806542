package dev.octet.internal.op.quantized;

import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.internal.op.Call;
import org.junit.jupiter.api.Test;

class QuantizeTest {
  private static final Call QUANTIZE = Call.of("QuantizeLinear");
  private static final Call DEQUANTIZE = Call.of("DequantizeLinear");

  @Test
  void roundsTiesToEvenAndSaturatesEachType() {
    String x = "float32[6] 1 3 -5 1e9 -1e9 NaN";
    assertThat(QUANTIZE.on(x, "float32[] 2")).isEqualTo("uint8[6] 0 2 0 255 0 0");
    assertThat(QUANTIZE.on(x, "float32[] 2", "int4[] 1")).isEqualTo("int4[6] 1 3 -1 7 -8 -8");
    assertThat(QUANTIZE.on(x, "float32[] 2", "uint16[] 9")).isEqualTo("uint16[6] 9 11 7 65535 0 0");
  }

  @Test
  void float8SaturatesUnlessToldNotTo() {
    String x = "float32[2] 0.3 1000";
    String zero = "float8e5m2[] 0";
    assertThat(QUANTIZE.on(x, "float32[] 0.01", zero)).isEqualTo("float8e5m2[2] 32 57344");
    assertThat(Call.of("QuantizeLinear", "saturate", 0L).on(x, "float32[] 0.01", zero))
        .isEqualTo("float8e5m2[2] 32 Infinity");
  }

  @Test
  void scalesFollowTheirAxis() {
    assertThat(
            Call.of("QuantizeLinear", "axis", 0L)
                .on("float32[2,2] 4 8 4 8", "float32[2] 1 4", "int8[2] 0 -1"))
        .isEqualTo("int8[2,2] 4 8 0 1");
    assertThat(DEQUANTIZE.on("uint8[2,2] 4 200 4 8", "float16[2] 1 4", "uint8[2] 0 1"))
        .isEqualTo("float16[2,2] 4 796 4 28");
  }

  @Test
  void theLastBlockMayBeShort() {
    assertThat(
            Call.of("DequantizeLinear", "block_size", 2L)
                .on("int4[2,3] 1 2 3 -1 -2 -3", "float32[2,2] 1 10 100 1000"))
        .isEqualTo("float32[2,3] 1 2 30 -100 -200 -3000");
    assertThat(
            Call.of("DequantizeLinear", "block_size", 2L, "axis", 0L)
                .on("int8[3,2] 1 2 3 4 5 6", "float32[2,2] 1 10 100 1000"))
        .isEqualTo("float32[3,2] 1 20 3 40 500 6000");
  }

  @Test
  void dynamicQuantizationOfNothingHasAScaleOfOne() {
    Call dynamic = Call.of("DynamicQuantizeLinear").outputs(3);
    assertThat(dynamic.on("float32[0]")).isEqualTo("uint8[0]; float32[] 1; uint8[] 0");
    assertThat(dynamic.on("float32[3] -110 400 2"))
        .isEqualTo("uint8[3] 0 255 56; float32[] 2; uint8[] 55");
  }

  @Test
  void refusesScalesThatDoNotFit() {
    QUANTIZE.refuses("the scale along axis 1", "float32[2,3]", "float32[2]");
    QUANTIZE.refuses("the zero point has the shape", "float32[2,3]", "float32[3]", "uint8[2]");
    Call.of("DequantizeLinear", "block_size", 2L)
        .refuses("the blocked scale", "int8[2,5]", "float32[2,2]");
    DEQUANTIZE.refuses("must have one type", "int8[2]", "float32[]", "uint8[]");
  }
}
