package dev.octet.conformance.quantizer;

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

/** A seeded float model of images, then sequences, then rows, with forks, branches and masks. */
final class RandomNet {
  private static final List<String> FUNCTIONS =
      List.of(
          "Relu",
          "Relu",
          "Sigmoid",
          "LeakyRelu",
          "Tanh",
          "HardSigmoid",
          "Abs",
          "Neg",
          "Erf",
          "Softplus",
          "Identity");

  private final Random random;
  private final int opset;
  private final List<ValueInfo> inputs = new ArrayList<>();
  private final List<ValueInfo> outputs = new ArrayList<>();
  private final Map<String, Constant> constants = new LinkedHashMap<>();
  private List<Node> nodes = new ArrayList<>();
  private int names;
  private String head = "x";
  private int[] shape;

  RandomNet(long seed) {
    random = new Random(seed);
    opset = pick(List.of(11, 13, 14, 17, 19, 21, 22));
    shape = new int[] {2, 2 * (1 + random.nextInt(2)), 6, 6};
    Shape declared = Shape.of(shape).with(0, random.nextBoolean() ? 2 : -1);
    inputs.add(ValueInfo.of(head, DataType.FLOAT32, declared));
    repeat(
        List.of(
            this::conv,
            this::conv,
            this::transposedConv,
            this::pool,
            this::normalize,
            this::resize,
            this::pad));
    reshape(2, shape[1], shape[2] * shape[3]);
    linear();
    repeat(
        List.of(
            this::linear,
            this::tied,
            this::attention,
            this::embedding,
            this::transpose,
            this::recurrent,
            this::branch));
    reshape(2, shape[1] * shape[2]);
    repeat(
        List.of(
            this::gemm, this::linear, this::normalize, () -> step(Node.of("Softmax", "", head))));
    expose();
  }

  Model model() {
    ModelDef model = ModelDef.of(Graph.of(inputs, outputs, constants, nodes), opset);
    return Bridge.model(model.withVersions(10, Map.of("", opset)));
  }

  List<Map<String, Tensor>> samples() {
    return IntStream.range(0, 3)
        .mapToObj(i -> inputs.stream().collect(Collectors.toMap(ValueInfo::name, this::sample)))
        .toList();
  }

  private Tensor sample(ValueInfo input) {
    int[] extents =
        Arrays.stream(input.shape().dims()).map(extent -> extent < 0 ? 2 : extent).toArray();
    NdArray values = noise(1, extents);
    if (input.type() != DataType.FLOAT32) {
      values =
          NdArray.of(
              input.type(),
              values.shape(),
              random.ints(values.count(), 0, 2).asDoubleStream().toArray());
    }
    return Bridge.tensor(values);
  }

  private void repeat(List<Runnable> layers) {
    for (int left = random.nextInt(4); left > 0; left--) {
      pick(layers).run();
      List<Runnable> after =
          List.of(
              this::function,
              this::function,
              this::clip,
              this::fork,
              this::split,
              this::constantOperand,
              this::expose,
              () -> {});
      pick(after).run();
    }
  }

  private void expose() {
    if (outputs.stream().noneMatch(output -> output.name().equals(head))) {
      outputs.add(ValueInfo.of(head, DataType.FLOAT32, Shape.ofRank(shape.length)));
    }
  }

  private void conv() {
    int groups = random.nextBoolean() ? 1 : shape[1];
    int channels = groups == 1 ? 4 : groups;
    int kernel = pick(List.of(1, 3));
    Node conv = Node.of("Conv", "", head, weight(channels, shape[1] / groups, kernel, kernel));
    step(withBias(conv, channels).with("group", groups).with("pads", filled(4, kernel / 2)));
    shape[1] = channels;
  }

  private void transposedConv() {
    int groups = pick(List.of(1, 2));
    step(
        withBias(Node.of("ConvTranspose", "", head, weight(shape[1], 4 / groups, 2, 2)), 4)
            .with("group", groups));
    shape = new int[] {2, 4, shape[2] + 1, shape[3] + 1};
  }

  private void pool() {
    String type = pick(List.of("MaxPool", "AveragePool", "GlobalAveragePool"));
    if (type.startsWith("Global")) {
      String image = head;
      step(Node.of(type, "", head));
      step(Node.of("Mul", "", image, head));
      return;
    }
    Node pool =
        Node.of(type, "", head).with("kernel_shape", filled(2, 3)).with("pads", filled(4, 1));
    int dilation = opset >= 19 ? random.nextInt(3) : 0;
    step(
        dilation == 0
            ? pool
            : pool.with("dilations", filled(2, dilation)).with("pads", filled(4, dilation)));
  }

  private void normalize() {
    String variance =
        constant(
            NdArray.of(
                DataType.FLOAT32,
                Shape.of(shape[1]),
                random.doubles(shape[1], 0.1, 0.3).toArray()));
    step(
        Node.of(
            "BatchNormalization",
            "",
            head,
            weight(shape[1]),
            weight(shape[1]),
            weight(shape[1]),
            variance));
  }

  private void resize() {
    String none = constant(NdArray.ofFloats(new float[0], 0));
    String scales = constant(NdArray.ofFloats(new float[] {1, 1, 1, 2}, 4));
    step(
        Node.of("Resize", "", head, none, scales).with("mode", pick(List.of("nearest", "linear"))));
    shape[3] *= 2;
  }

  private void pad() {
    step(
        Node.of(
            "Pad",
            "",
            head,
            constant(NdArray.vector(0, 0, 1, 0, 0, 0, 0, 0)),
            scalar(random.nextInt(2))));
    shape[2]++;
  }

  private void function() {
    step(Node.of(pick(FUNCTIONS), "", head));
  }

  private void clip() {
    step(
        Node.of(
            "Clip",
            "",
            head,
            scalar(pick(List.of(0.0, -1.0, 0.1))),
            scalar(pick(List.of(1.0, 6.0)))));
  }

  private void fork() {
    String before = head;
    function();
    step(Node.of(pick(List.of("Add", "Add", "Mul", "Sub", "Max", "Sum")), "", before, head));
  }

  private void split() {
    if (shape[1] % 2 == 0) {
      List<String> halves = List.of(fresh(), fresh());
      Node split = Node.of("Split", halves, List.of(head)).with("axis", 1);
      nodes.add(opset >= 18 ? split.with("num_outputs", 2) : split);
      step(Node.of("Concat", "", halves.get(1), halves.get(0)).with("axis", 1));
    }
  }

  private void constantOperand() {
    String type = pick(List.of("Add", "Mul", "Sub", "Div"));
    step(
        Node.of(
            type,
            "",
            head,
            type.equals("Div") || random.nextBoolean()
                ? scalar(2)
                : weight(shape[shape.length - 1])));
  }

  private void linear() {
    int last = shape.length - 1;
    boolean batched = last == 2 && random.nextInt(4) == 0;
    step(Node.of("MatMul", "", head, batched ? weight(2, shape[last], 6) : weight(shape[last], 6)));
    shape[last] = 6;
    if (random.nextBoolean()) {
      step(Node.of("Add", "", weight(6), head));
    }
  }

  private void tied() {
    String shared = weight(shape[2], shape[2]);
    step(Node.of("MatMul", "", head, shared));
    function();
    step(Node.of("MatMul", "", head, shared));
  }

  private void gemm() {
    boolean transposed = random.nextBoolean();
    Node gemm = Node.of("Gemm", "", head, transposed ? weight(4, shape[1]) : weight(shape[1], 4));
    step(
        withBias(gemm, pick(List.of(new int[] {4}, new int[] {1, 4}, new int[] {2, 4})))
            .with("transB", transposed)
            .with("alpha", pick(List.of(1f, 0.5f)))
            .with("beta", pick(List.of(1f, 2f))));
    shape[1] = 4;
  }

  private void attention() {
    String values = head;
    step(Node.of("Transpose", "", head).with("perm", new int[] {0, 2, 1}));
    step(Node.of("MatMul", "", values, head));
    if (random.nextBoolean()) {
      float[] mask = new float[shape[1]];
      mask[0] = -1e4f;
      step(Node.of("Add", "", head, constant(NdArray.ofFloats(mask, mask.length))));
    }
    step(Node.of("Softmax", "", head).with("axis", 2));
    step(Node.of("MatMul", "", head, values));
  }

  private void embedding() {
    String before = head;
    step(Node.of("Gather", "", weight(5, shape[2]), input(DataType.INT64, 2, shape[1])));
    step(Node.of("Add", "", before, head));
  }

  private void transpose() {
    step(Node.of("Transpose", "", head).with("perm", new int[] {0, 2, 1}));
    shape = new int[] {2, shape[2], shape[1]};
  }

  private void recurrent() {
    step(
        Node.of("LSTM", "", head, weight(1, 16, shape[2]), weight(1, 16, 4))
            .with("hidden_size", 4));
    reshape(2, shape[1], 4);
  }

  private void branch() {
    String source = head;
    String shared = weight(shape[2], shape[2]);
    List<Node> outer = nodes;
    Node choice = Node.of("If", "", input(DataType.BOOL));
    for (String attribute : List.of("then_branch", "else_branch")) {
      nodes = new ArrayList<>();
      step(Node.of("MatMul", "", source, shared));
      function();
      List<ValueInfo> result = List.of(ValueInfo.of(head, DataType.FLOAT32, Shape.ofRank(3)));
      choice = choice.with(attribute, Graph.of(List.of(), result, Map.of(), nodes));
    }
    nodes = outer;
    step(choice);
  }

  private void reshape(int... extents) {
    step(
        Node.of(
            "Reshape",
            "",
            head,
            constant(NdArray.vector(Arrays.stream(extents).asLongStream().toArray()))));
    shape = extents;
  }

  private Node withBias(Node layer, int... extents) {
    return random.nextBoolean() ? layer.withInput(2, weight(extents)) : layer;
  }

  private void step(Node node) {
    head = fresh();
    nodes.add(node.withOutputs(List.of(head)));
  }

  private String input(DataType type, int... extents) {
    String name = fresh();
    inputs.add(ValueInfo.of(name, type, Shape.of(extents)));
    return name;
  }

  private String weight(int... extents) {
    return constant(noise(0.3, extents));
  }

  private String scalar(double value) {
    return constant(NdArray.scalar(DataType.FLOAT32, value));
  }

  private String constant(NdArray value) {
    String name = fresh();
    constants.put(name, Constant.of(value));
    return name;
  }

  private NdArray noise(double deviation, int... extents) {
    Shape of = Shape.of(extents);
    return NdArray.of(
        DataType.FLOAT32,
        of,
        IntStream.range(0, of.count())
            .mapToDouble(i -> deviation * random.nextGaussian())
            .toArray());
  }

  private static int[] filled(int count, int value) {
    return IntStream.range(0, count).map(i -> value).toArray();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String fresh() {
    return "t" + names++;
  }
}
