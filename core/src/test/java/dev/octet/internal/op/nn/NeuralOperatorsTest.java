package dev.octet.internal.op.nn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.octet.DataType;
import dev.octet.Limits;
import dev.octet.Match;
import dev.octet.OctetException;
import dev.octet.internal.ir.Constant;
import dev.octet.internal.ir.Fact;
import dev.octet.internal.ir.Node;
import dev.octet.internal.kernel.KernelSet;
import dev.octet.internal.op.Evaluator;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Target;
import dev.octet.internal.rewrite.Sketch;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

class NeuralOperatorsTest {
  private static final String DIGESTS = "onnx-runtime-digests.txt";
  private static final Target AVX2 = new Target(KernelSet.PORTABLE, Match.AVX2, Limits.defaults());

  private static Node node(String call) {
    return Sketch.parse("y = " + call).withOpset(17);
  }

  private static Shape shape(String text) {
    return Shape.of(Stream.of(text.split("x", -1)).mapToInt(Integer::parseInt).toArray());
  }

  /** Runs on one fixed sequence of values. The input w is stored, and v is positive. */
  private static NdArray run(String call, String shapes, DataType type) {
    Node node = node(call);
    List<Shape> extents = Stream.of(shapes.split(" ", -1)).map(NeuralOperatorsTest::shape).toList();
    Fact[] facts = new Fact[extents.size()];
    int state = 1;
    for (int input = 0; input < facts.length; input++) {
      NdArray value = NdArray.zeros(type, extents.get(input));
      for (int i = 0; i < value.count(); i++) {
        state = state * 1664525 + 1013904223;
        value.setDouble(i, (state >>> 8) / 0x1p21 - (node.input(input).equals("v") ? 0 : 4));
      }
      facts[input] =
          node.input(input).equals("w")
              ? Fact.initializer(Constant.of(value))
              : Fact.computed(value);
    }
    return Evaluator.run(node, AVX2, Inputs.of(facts))[0];
  }

  private static NdArray floats(String shape, double... values) {
    return NdArray.of(DataType.FLOAT32, shape(shape), values);
  }

  private static float[] apply(Node node, NdArray... inputs) {
    return Evaluator.run(node, AVX2, inputs)[0].toFloatArray();
  }

  @ParameterizedTest
  @CsvFileSource(resources = DIGESTS, delimiter = '|')
  void float32HasOnnxRuntimesBits(String call, String shapes, String digest) {
    assertThat(
            "%08x".formatted(Arrays.hashCode(run(call, shapes, DataType.FLOAT32).toFloatArray())))
        .isEqualTo(digest);
  }

  @ParameterizedTest
  @CsvFileSource(resources = DIGESTS, delimiter = '|')
  void float64AgreesWithFloat32(String call, String shapes) {
    assertThat(run(call, shapes, DataType.FLOAT64).toFloatArray())
        .containsExactly(run(call, shapes, DataType.FLOAT32).toFloatArray(), within(1e-3f));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          MatMul(a, b) | 2x3 4x5 | inner extents differ
          Gemm(a, b, c) | 2x3 3x5 4 | bias [4] does not broadcast to [2,5]
          Conv(x, w) | 1x4x8x8 2x3x3x3 | has 4 channels
          Conv(x, w) group=2 | 1x4x8x8 3x2x3x3 | 3 filters do not divide into 2 groups
          Conv(x, w, b) | 1x3x8x8 2x3x3x3 3 | bias [3] must have 2 values
          Conv(x, w) | 1x3x8 2x3x3x3 | same rank
          ConvTranspose(x, w) | 1x3x8 2x3x3 | has 3 channels
          MaxPool(x) | 1x3x8 | kernel_shape is missing
          BatchNormalization(x, a, b, c, v) | 2x3 3 3 2 3 | mean [2] must have 3 values
          LayerNormalization(x, w) | 2x3 4 | scale [4] does not broadcast
          GroupNormalization(x, a, b) num_groups=2 | 1x3x2 3 3 | do not divide
          Softmax(x) axis=2 | 2x3 | out of range
          """)
  void refusesInputsThatDoNotFit(String call, String shapes, String message) {
    assertThatThrownBy(() -> run(call, shapes, DataType.FLOAT32))
        .isInstanceOf(OctetException.class)
        .hasMessageContaining(message);
  }

  @Test
  void anEmptySumIsZero() {
    assertThat(run("MatMul(a, b)", "2x0 0x2", DataType.FLOAT32).toFloatArray())
        .containsExactly(0, 0, 0, 0);
    assertThat(run("MatMul(a, w)", "1x0 0x2", DataType.FLOAT32).toFloatArray())
        .containsExactly(0, 0);
    assertThat(run("Conv(x, w) pads=[1,1]", "1x0x2 2x0x3", DataType.FLOAT32).toFloatArray())
        .containsExactly(0, 0, 0, 0);
  }

  @Test
  void integerProductsKeepEveryBit() {
    NdArray large = NdArray.vector((1L << 60) + 1, 2);
    assertThat(
            Evaluator.run(node("MatMul(a, b)"), AVX2, large, NdArray.vector(3, 5))[0].toLongArray())
        .containsExactly((3L << 60) + 13);
  }

  @Test
  void oldSoftmaxesSpanAllAxesFromTheGivenOne() {
    NdArray x = floats("1x2x2", 1, 4, 3, 2);
    assertThat(apply(node("Hardmax(x) axis=1").withOpset(11), x)).containsExactly(0, 1, 0, 0);
    assertThat(apply(node("Hardmax(x) axis=1"), x)).containsExactly(0, 1, 1, 0);
  }

  @Test
  void unpoolingPutsTheMaximaBack() {
    String window = " kernel_shape=[2,2] strides=[2,2]";
    NdArray x = floats("1x1x2x4", 1, 5, 2, 0, 3, 4, 1, 7);
    NdArray[] pooled = Evaluator.run(Sketch.parse("y, at = MaxPool(x)" + window), AVX2, x);
    assertThat(pooled[1].toLongArray()).containsExactly(1, 7);
    assertThat(apply(node("MaxUnpool(y, at)" + window), pooled))
        .containsExactly(0, 5, 0, 0, 0, 0, 0, 7);
  }

  @Test
  void poolsBytesOfEitherSign() {
    Node pool = node("MaxPool(x) kernel_shape=[2] pads=[1,0]");
    assertThat(apply(pool, NdArray.of(DataType.UINT8, shape("1x1x3"), 3, 200, 7)))
        .containsExactly(3, 200, 200);
    assertThat(apply(pool, NdArray.of(DataType.INT8, shape("1x1x3"), -3, -100, -7)))
        .containsExactly(-3, -3, -7);
  }

  @Test
  void normsAndNormalizations() {
    NdArray x = floats("1x2x2", 3, -4, 0, 0);
    assertThat(apply(node("LpPool(x) kernel_shape=[2]"), x)).containsExactly(5, 0);
    assertThat(apply(node("GlobalLpPool(x) p=1"), x)).containsExactly(7, 0);
    assertThat(apply(node("LpNormalization(x)"), x)).containsExactly(0.6f, -0.8f, 0, 0);
    assertThat(apply(node("MeanVarianceNormalization(x) axes=[2]"), x))
        .containsExactly(1, -1, 0, 0);
    assertThat(apply(node("LRN(x) size=1 alpha=1.0 beta=1.0"), x))
        .containsExactly(0.3f, -4f / 17, 0, 0);
    assertThat(
            apply(node("InstanceNormalization(x, a, b)"), x, floats("2", 2, 3), floats("2", 1, 5)))
        .containsExactly(new float[] {3, -1, 5, 5}, within(1e-4f));
  }
}
