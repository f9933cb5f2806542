package dev.octet.internal.op.nn;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.octet.Kernels;
import dev.octet.Session;
import dev.octet.SessionOptions;
import dev.octet.Tensor;
import dev.octet.internal.rewrite.Sketch;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LargeWindowTest {
  @Test
  void theTimeLimitEndsAPoolWithinAPlane() {
    Sketch sketch =
        new Sketch(17)
            .input("x", 1, 2, 600, 600)
            .nodes("y = AveragePool(x) kernel_shape=[300,300]")
            .output("y");
    SessionOptions options =
        SessionOptions.defaults()
            .withKernels(Kernels.PORTABLE)
            .withThreads(2)
            .withTimeLimit(Duration.ofMillis(100));
    Tensor x = Tensor.ofFloats(new float[2 * 600 * 600], 1, 2, 600, 600);
    try (Session session = Session.open(sketch.model(), options)) {
      assertThatThrownBy(() -> session.run(Map.of("x", x))).hasMessageContaining("time limit");
    }
  }
}
