package dev.octet.conformance;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.octet.Model;
import dev.octet.OctetException;
import dev.octet.Session;
import dev.octet.Tensor;
import dev.octet.internal.conformance.compare.DrawnInputs;
import dev.octet.onnx.Onnx;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Small models that other people's exporters and quantizers wrote. */
class OtherToolsModelsTest {
  @ParameterizedTest
  @CsvSource({
    "amd_retinaface_int, BITS",
    "burn_matmulinteger_ranks, BITS",
    "kws_static_qdq, BITS",
    "kws_static_qoperator, BITS",
    "migraphx_qlinearconv_perchannel, BITS",
    "tract_qlstm_3-2-3_T3_S1, BITS",
    "tract_qrelu_1, BITS",
    "tract_qsigmoid_1, BITS",
    "burn_mnist, ROUNDING",
    "espcn_float, BITS",
    "kinference_dynamic_quantize_lstm, ROUNDING",
    "kws_static_fp32, BITS",
    "magika_v3_3, ROUNDING",
    "mnist_8, BITS",
    "st_mobilenet_v2_035, BITS",
    "tract_byte_sb_bidi_lstm, ROUNDING",
    "ultraface_rfb_320, ROUNDING"
  })
  void agreesOnRandomInputs(String name, Agreement agreement) {
    Path file = Fixtures.data("models/" + name + ".onnx");
    Model model = Onnx.read(file);
    agreement.check(
        file, Stream.of(1, 2).map(seed -> Case.random(name, model, seed).inputs()).toList());
  }

  @Test
  void sileroAgreesAtBothSampleRates() {
    Path file = Fixtures.data("models/silero_vad.onnx");
    Model model = Onnx.read(file);
    List<Map<String, Tensor>> inputs = new ArrayList<>();
    for (long[] call : new long[][] {{16_000, 1, 576}, {8_000, 1, 288}, {16_000, 3, 576}}) {
      Map<String, long[]> shapes =
          Map.of("input", new long[] {call[1], call[2]}, "state", new long[] {2, call[1], 128});
      inputs.add(
          DrawnInputs.draw(model, shapes, Map.of("sr", Tensor.ofLongs(new long[] {call[0]})), 1));
    }
    Agreement.ROUNDING.check(file, inputs);
  }

  @Test
  void aCustomOperatorIsRefusedByName() {
    Model model = Onnx.read(Fixtures.data("models/brevitas_espcn_qonnx.onnx"));
    assertThatThrownBy(() -> Session.open(model))
        .isInstanceOf(OctetException.class)
        .hasMessageContaining("onnx.brevitas.Quant");
  }
}
