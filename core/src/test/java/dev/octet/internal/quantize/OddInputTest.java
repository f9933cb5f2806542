package dev.octet.internal.quantize;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.octet.Kernels;
import dev.octet.Model;
import dev.octet.Quantizer;
import dev.octet.SessionOptions;
import dev.octet.Tensor;
import dev.octet.internal.ir.Node;
import dev.octet.internal.rewrite.Sketch;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OddInputTest {
  private static final Quantizer QUANTIZER =
      Quantizer.defaults()
          .withSessionOptions(SessionOptions.defaults().withKernels(Kernels.PORTABLE));

  private static Model layer(String output) {
    return new Sketch(17)
        .input("x", 1, 2)
        .weights("w", 2, 2)
        .node(Node.of("MatMul", output, "x", "w"))
        .output(output)
        .model();
  }

  @Test
  void aNameCannotForgeALineOfTheReport() {
    Map<String, Tensor> sample = Map.of("x", Tensor.ofFloats(new float[] {1, 2}, 1, 2));
    assertThat(QUANTIZER.quantize(layer("y\nSearch met"), List.of(sample)).report().toString())
        .contains("y Search met: SQNR");
  }

  @Test
  void aNullTensorIsNamed() {
    List<Map<String, Tensor>> samples = List.of(Collections.singletonMap("x", null));
    assertThatThrownBy(() -> QUANTIZER.quantize(layer("y"), samples))
        .hasMessage("sample 0 (counting from 0): the input 'x' is null");
  }

  @Test
  void aTimeoutMayBeEndless() {
    Quantizer patient = QUANTIZER.withTimeout(ChronoUnit.FOREVER.getDuration()).withMinSqnr(0);
    Map<String, Tensor> sample = Map.of("x", Tensor.ofFloats(new float[] {1, 2}, 1, 2));
    assertThat(patient.quantize(layer("y"), List.of(sample)).report().search().orElseThrow().met())
        .isTrue();
  }
}
