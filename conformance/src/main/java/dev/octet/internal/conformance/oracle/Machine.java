package dev.octet.internal.conformance.oracle;

import static dev.octet.DataType.FLOAT32;
import static dev.octet.DataType.INT32;
import static dev.octet.DataType.INT8;
import static dev.octet.DataType.UINT8;

import dev.octet.DataType;
import dev.octet.Match;
import dev.octet.Model;
import dev.octet.Tensor;
import dev.octet.internal.Bridge;
import dev.octet.internal.ir.Constant;
import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.ModelDef;
import dev.octet.internal.ir.Node;
import dev.octet.internal.ir.ValueInfo;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * How ONNX Runtime behaves on this CPU, found by running it.
 *
 * @param saturates whether pairs of uint8 by int8 products are clamped to 16 bits
 */
public record Machine(Match match, boolean saturates) {
  private static final class Probed {
    static final Machine MACHINE = new Machine(probeMatch(), probeSaturation());
  }

  public static Machine probed() {
    return Probed.MACHINE;
  }

  private static boolean probeSaturation() {
    int depth = 64;
    int columns = 16;
    NdArray left = NdArray.zeros(UINT8, Shape.of(4, depth));
    NdArray right = NdArray.zeros(INT8, Shape.of(depth, columns));
    Arrays.fill(left.bytes(), (byte) 255);
    Arrays.fill(right.bytes(), (byte) 127);
    Tensor sums =
        run(Node.of("MatMulInteger", "y", "x", "w"), left, Map.of("w", Constant.of(right)), INT32);
    return sums.toIntArray()[0] != 255 * 127 * depth;
  }

  /**
   * Counts Softmax's lanes. The first exponential is 1, and those at 8 and 24 are each too small to
   * change it. With eight lanes they join it one by one and are lost; with sixteen they share a
   * lane of their own, and their sum is large enough to count.
   */
  private static Match probeMatch() {
    float[] row = new float[32];
    Arrays.fill(row, -80);
    row[0] = 0;
    row[8] = (float) Math.log(0.75 * 0x1p-24);
    row[24] = row[8];
    Tensor result =
        run(Node.of("Softmax", "y", "x"), NdArray.ofFloats(row, 1, 32), Map.of(), FLOAT32);
    return result.toFloatArray()[0] < 1 ? Match.AVX512 : Match.AVX2;
  }

  private static Tensor run(Node node, NdArray x, Map<String, Constant> weights, DataType result) {
    Graph graph =
        Graph.of(
            List.of(ValueInfo.of("x", x.type(), x.shape())),
            List.of(ValueInfo.of("y", result, Shape.UNKNOWN)),
            weights,
            List.of(node));
    Model model = Bridge.model(ModelDef.of(graph, 13));
    try (NativeSession session = NativeSession.literal(NativeSession.Source.of(model))) {
      return Objects.requireNonNull(session.run(Map.of("x", Bridge.tensor(x))).get("y"));
    }
  }
}
