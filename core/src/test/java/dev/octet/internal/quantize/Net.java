package dev.octet.internal.quantize;

import dev.octet.DataType;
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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Builds small float models with seeded weights, and samples for them. */
public final class Net {
  private final Random random = new Random(7);
  private final List<ValueInfo> inputs = new ArrayList<>();
  private final Map<String, Constant> constants = new LinkedHashMap<>();
  private final List<Node> nodes = new ArrayList<>();

  /** Conv, Relu, MaxPool, Flatten and Gemm from x to y; each node is named after its output. */
  public static Net classifier() {
    return new Net()
        .input("x", 1, 3, 8, 8)
        .weight("w", 8, 3, 3, 3)
        .weight("b", 8)
        .weight("v", 10, 72)
        .weight("d", 10)
        .node("Conv", "conv", "x", "w", "b")
        .node("Relu", "relu", "conv")
        .node(
            Node.of("MaxPool", "pool", "relu")
                .with("kernel_shape", new int[] {2, 2})
                .with("strides", new int[] {2, 2}))
        .node("Flatten", "flat", "pool")
        .node(Node.of("Gemm", "y", "flat", "v", "d").with("transB", 1));
  }

  public Net input(String name, int... shape) {
    return input(name, DataType.FLOAT32, shape);
  }

  public Net input(String name, DataType type, int... shape) {
    inputs.add(ValueInfo.of(name, type, Shape.of(shape)));
    return this;
  }

  public Net weight(String name, int... shape) {
    return constant(name, noise(0.2, shape));
  }

  public Net constant(String name, NdArray value) {
    constants.put(name, Constant.of(value));
    return this;
  }

  public Net scalar(String name, double value) {
    return constant(name, NdArray.scalar(DataType.FLOAT32, value));
  }

  public Net node(String type, String output, String... operands) {
    return node(Node.of(type, output, operands));
  }

  public Net node(Node node) {
    nodes.add(node.withName(node.output(0)));
    return this;
  }

  public NdArray noise(double deviation, int... shape) {
    float[] values = new float[Shape.of(shape).count()];
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) (deviation * random.nextGaussian());
    }
    return NdArray.ofFloats(values, shape);
  }

  public Graph graph(String... outputs) {
    List<ValueInfo> results =
        Arrays.stream(outputs)
            .map(name -> ValueInfo.of(name, DataType.FLOAT32, Shape.UNKNOWN))
            .toList();
    return Graph.of(inputs, results, constants, nodes);
  }

  public Model model(String... outputs) {
    return model(17, outputs);
  }

  public Model model(int opset, String... outputs) {
    return Bridge.model(ModelDef.of(graph(outputs), opset));
  }

  /** Floats are standard normal, integers below 8, and flags true. */
  public List<Map<String, Tensor>> samples(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> inputs.stream().collect(Collectors.toMap(ValueInfo::name, this::sample)))
        .toList();
  }

  private Tensor sample(ValueInfo input) {
    NdArray values = noise(1, input.shape().sizes());
    if (input.type() != DataType.FLOAT32) {
      double[] whole =
          random
              .ints(values.count(), input.type() == DataType.BOOL ? 1 : 0, 8)
              .asDoubleStream()
              .toArray();
      values = NdArray.of(input.type(), input.shape(), whole);
    }
    return Bridge.tensor(values);
  }
}
