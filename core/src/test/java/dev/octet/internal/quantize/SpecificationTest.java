package dev.octet.internal.quantize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.DataType;
import dev.octet.Session;
import dev.octet.Tensor;
import dev.octet.internal.ir.Node;
import dev.octet.internal.tensor.NdArray;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** The cases where ONNX Runtime contradicts the ONNX specification, which Octet follows. */
class SpecificationTest {
  private static float[] run(Net net, Tensor x) {
    try (Session session = Session.open(net.model(21, "y"))) {
      return Objects.requireNonNull(session.run(Map.of("x", x)).get("y")).toFloatArray();
    }
  }

  @Test
  void float16IsRoundedToNearestEven() {
    Net net =
        new Net()
            .input("x", DataType.FLOAT16, 6)
            .constant("s", NdArray.scalar(DataType.FLOAT16, 1));
    net.constant("z", NdArray.scalar(DataType.INT8, 0)).node("QuantizeLinear", "q", "x", "s", "z");
    net.node(Node.of("Cast", "y", "q").with("to", 1));
    Tensor x = Tensor.ofFloats(new float[] {0.6f, 1.5f, 2.5f, -0.6f, -1.7f, 3.9f}, 6);
    assertThat(run(net, x.cast(DataType.FLOAT16))).containsExactly(1, 2, 2, -1, -2, 4);
  }

  @Test
  void negativesSurviveAReshapeWithoutAZeroPoint() {
    Net net =
        new Net()
            .input("x", DataType.INT8, 1, 2)
            .scalar("s", 1)
            .constant("shape", NdArray.vector(2));
    net.node("DequantizeLinear", "real", "x", "s").node("Reshape", "y", "real", "shape");
    assertThat(run(net, Tensor.ofBytes(new byte[] {-5, 7}, 1, 2))).containsExactly(-5, 7);
  }

  @Test
  void aLinearResizeBetweenQuantizersIsRounded() {
    Net net = new Net().input("x", DataType.UINT8, 1, 1, 1, 3).scalar("s", 1);
    net.constant("z", NdArray.scalar(DataType.UINT8, 0))
        .constant("sizes", NdArray.vector(1, 1, 1, 6));
    net.node("DequantizeLinear", "real", "x", "s", "z");
    net.node(Node.of("Resize", "wide", "real", "", "", "sizes").with("mode", "linear"));
    net.node("QuantizeLinear", "q", "wide", "s", "z").node("DequantizeLinear", "y", "q", "s", "z");
    assertThat(run(net, Tensor.ofUnsignedBytes(new byte[] {0, 3, 10}, 1, 1, 1, 3)))
        .containsExactly(0, 1, 2, 5, 8, 10);
  }
}
