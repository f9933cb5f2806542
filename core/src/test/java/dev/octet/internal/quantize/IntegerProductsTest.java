package dev.octet.internal.quantize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.Kernels;
import dev.octet.Model;
import dev.octet.Quantizer;
import dev.octet.Session;
import dev.octet.SessionOptions;
import dev.octet.SessionStep;
import dev.octet.Tensor;
import dev.octet.internal.rewrite.Sketch;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A product that the report counts as int8 must also run that way. */
class IntegerProductsTest {
  private static final SessionOptions SESSION =
      SessionOptions.defaults().withKernels(Kernels.PORTABLE).withThreads(1);

  @Test
  void aClampAfterAProductDoesNotLeaveItInFloat() {
    float[] values = new float[64 * 8];
    for (int i = 0; i < values.length; i++) {
      values[i] = i * 37 % 101 / 25f - 2;
    }
    List<Map<String, Tensor>> samples = List.of(Map.of("x", Tensor.ofFloats(values, 64, 8)));
    for (String clamp : List.of("Relu(g)", "Clip(g, low, top)")) {
      for (String next : List.of("Tanh(r)", "Gemm(r, v, c)", "Add(r, r)")) {
        for (Quantizer.Scheme scheme : Quantizer.Scheme.values()) {
          Sketch sketch =
              new Sketch(17)
                  .input("x", -1, 8)
                  .weights("w", 8, 8)
                  .weights("v", 8, 8)
                  .weights("b", 8)
                  .weights("c", 8)
                  .number("low", -1)
                  .number("top", 1);
          Model model =
              sketch.nodes("g = Gemm(x, w, b)", "r = " + clamp, "y = " + next).output("y").model();
          Model quantized =
              Quantizer.defaults()
                  .withSessionOptions(SESSION)
                  .withActivationScheme(scheme)
                  .quantize(model, samples)
                  .model();
          try (Session session = Session.open(quantized, SESSION)) {
            assertThat(session.steps())
                .as("%s, %s, %s", clamp, next, scheme)
                .filteredOn(step -> step.operator().contains("Gemm"))
                .isNotEmpty()
                .allMatch(SessionStep::isInteger);
          }
        }
      }
    }
  }
}
