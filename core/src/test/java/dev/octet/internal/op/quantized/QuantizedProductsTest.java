package dev.octet.internal.op.quantized;

import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.internal.ir.Domains;
import dev.octet.internal.op.Call;
import org.junit.jupiter.api.Test;

class QuantizedProductsTest {
  private static final String ONE = "float32[] 1";
  private static final String ZERO = "uint8[] 0";

  static Call microsoft(String type, Object... attributes) {
    return new Call(Call.of(type, attributes).node().withDomain(Domains.MICROSOFT));
  }

  @Test
  void zeroPointsMayBePerRowAndPerColumn() {
    assertThat(
            Call.of("MatMulInteger")
                .on(
                    "uint8[2,2] 255 255 3 4",
                    "int8[2,2] 127 1 127 2",
                    "uint8[2] 0 3",
                    "int8[2] 0 1"))
        .isEqualTo("int32[2,2] 64770 255 127 1");
  }

  @Test
  void batchesAndVectorsBroadcast() {
    Call product = Call.of("MatMulInteger");
    assertThat(product.on("int8[2] 1 -2", "uint8[2,2,1] 1 2 3 4")).isEqualTo("int32[2,1] -3 -5");
    assertThat(product.on("int8[2,1,2] 1 2 3 4", "uint8[2] 200 1")).isEqualTo("int32[2,1] 202 604");
    assertThat(product.on("int8[1,0]", "uint8[0,2]")).isEqualTo("int32[1,2] 0 0");
  }

  @Test
  void linearProductsRequantizeEachColumn() {
    assertThat(
            Call.of("QLinearMatMul")
                .on(
                    "uint8[1,2] 3 4",
                    ONE,
                    "uint8[] 1",
                    "int8[2,2] 1 -100 1 -100",
                    "float32[2] 1 2",
                    "int8[] 0",
                    "float32[] 2",
                    "uint8[] 7"))
        .isEqualTo("uint8[1,2] 9 0");
  }

  @Test
  void floatResultsTakeTheirScalesInEitherOrder() {
    Call product = microsoft("MatMulIntegerToFloat");
    String a = "uint8[1,2] 1 2";
    String b = "int8[2,2] 1 2 3 4";
    assertThat(product.on(a, b, "float32[] 0.5", "float32[2] 1 3", "", "", "float32[2] 100 200"))
        .isEqualTo("float32[1,2] 103.5 215");
    assertThat(product.on(a, b, "float32[2] 1 3", "float32[] 0.5"))
        .isEqualTo("float32[1,2] 3.5 15");
    assertThat(microsoft("DynamicQuantizeMatMul").on("float32[1,2] 510 3", b, ONE))
        .isEqualTo("float32[1,2] 522 1036");
  }

  @Test
  void gemmTransposesAndBroadcastsItsBias() {
    Call gemm = microsoft("QGemm", "transA", 1L, "transB", 1L, "alpha", 0.5f);
    String a = "uint8[3,2] 1 2 3 4 5 6";
    String b = "uint8[2,3] 1 0 0 0 1 1";
    assertThat(gemm.on(a, ONE, ZERO, b, ONE, ZERO, "int32[2,1] 10 20"))
        .isEqualTo("float32[2,2] 5.5 9 11 15");
    assertThat(gemm.on(a, ONE, ZERO, b, ONE, ZERO, "int32[2] 10 20", ONE, ZERO))
        .isEqualTo("uint8[2,2] 6 14 6 15");
  }

  @Test
  void paddingStandsForTheZeroPoint() {
    assertThat(
            Call.of("ConvInteger", "pads", new long[] {1, 1})
                .on("uint8[1,1,2] 11 12", "int8[2,1,2] 1 10 2 2", "uint8[] 10", "int8[2] 0 3"))
        .isEqualTo("int32[1,2,3] 10 21 2 -1 -3 -2");
  }

  @Test
  void convolutionsTakeEitherLayout() {
    String w = "uint8[2,2,1] 1 0 1 1";
    String bias = "int32[2] 0 100";
    assertThat(
            Call.of("QLinearConv")
                .on("uint8[1,2,3] 1 2 3 10 20 30", ONE, ZERO, w, ONE, ZERO, ONE, ZERO, bias))
        .isEqualTo("uint8[1,2,3] 1 2 3 111 122 133");
    assertThat(
            microsoft("QLinearConv", "channels_last", 1L)
                .on("uint8[1,3,2] 1 10 2 20 3 30", ONE, ZERO, w, ONE, ZERO, ONE, ZERO, bias))
        .isEqualTo("uint8[1,3,2] 1 111 2 122 3 133");
  }

  @Test
  void fourBitWeightsComeLowNibbleFirst() {
    Call product = microsoft("MatMulNBits", "K", 3L, "N", 1L, "bits", 4L, "block_size", 16L);
    String weights = "uint8[1,1,8] 169 15 0 0 0 0 0 0";
    assertThat(product.on("float32[1,3] 1 10 100", weights, "float32[1] 2"))
        .isEqualTo("float32[1,1] 1442");
    assertThat(
            product.on(
                "float32[3] 1 10 100", weights, "float32[1] 2", "uint8[1] 9", "", "float32[1] 5"))
        .isEqualTo("float32[1] 1225");
    product.refuses("B must hold 8", "float32[1,3]", "uint8[1,1,4]", "float32[1]");
  }

  @Test
  void refusesOperandsThatDoNotFit() {
    Call.of("MatMulInteger").refuses("cannot be multiplied", "uint8[2,3]", "uint8[2,2]");
    Call.of("MatMulInteger")
        .refuses("each of 2 columns", "uint8[2,2]", "uint8[2,2]", "", "uint8[3]");
    Call.of("ConvInteger").refuses("the input has 3 channels", "uint8[1,3,4]", "uint8[1,2,1]");
    Call.of("ConvInteger", "group", 2L).refuses("cannot be split", "uint8[1,2,4]", "uint8[3,1,1]");
    Call.of("QLinearConv")
        .refuses(
            "the bias must hold 2",
            "uint8[1,1,1]",
            ONE,
            ZERO,
            "uint8[2,1,1]",
            ONE,
            ZERO,
            ONE,
            ZERO,
            "int32[1]");
  }
}
