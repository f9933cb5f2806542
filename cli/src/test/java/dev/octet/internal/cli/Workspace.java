package dev.octet.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.octet.DataType;
import dev.octet.Kernels;
import dev.octet.Model;
import dev.octet.Session;
import dev.octet.SessionOptions;
import dev.octet.Tensor;
import dev.octet.data.TensorFiles;
import dev.octet.internal.Bridge;
import dev.octet.internal.file.AtomicFile;
import dev.octet.internal.ir.Constant;
import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.ModelDef;
import dev.octet.internal.ir.Node;
import dev.octet.internal.ir.ValueInfo;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import dev.octet.onnx.Onnx;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A folder with a tiny classifier and its data, and the command line to try on them. */
final class Workspace {
  static final int SAMPLES = 6;
  static final int CLASSES = 3;
  private static final int SIDE = 6;

  record Result(int status, String out, String err) {
    JsonObject json() {
      assertThat(status).as(err).isZero();
      return JsonParser.parseString(out).getAsJsonObject();
    }

    String done() {
      assertThat(status).as(err).isZero();
      return out;
    }

    /** Returns the message of a refusal, having checked its form. */
    String refusal() {
      assertThat(status).as(out + err).isEqualTo(2);
      assertThat(out).isEmpty();
      assertThat(err.lines()).hasSizeBetween(1, 2);
      return err;
    }
  }

  private final Path folder;

  /** Writes net.onnx, x.npz, and labels.txt with the model's own answers. */
  Workspace(Path folder) {
    this.folder = folder;
    Onnx.write(model(-1, "conv"), file("net.onnx"));
    TensorFiles.write(file("x.npz"), Map.of("input", images()));
    float[] scores = logits(model(-1, "conv"), images()).toFloatArray();
    write(
        "labels.txt",
        IntStream.range(0, SAMPLES)
            .mapToObj(row -> best(scores, row) + "\n")
            .collect(Collectors.joining()));
  }

  private static int best(float[] scores, int row) {
    return IntStream.range(0, CLASSES)
        .boxed()
        .max(Comparator.comparing(label -> scores[row * CLASSES + label]))
        .orElseThrow();
  }

  static Tensor images() {
    return Bridge.tensor(random(0, SAMPLES, 3, SIDE, SIDE));
  }

  static Tensor logits(Model model, Tensor images) {
    try (Session session =
        Session.open(model, SessionOptions.defaults().withKernels(Kernels.PORTABLE))) {
      return Objects.requireNonNull(session.run(Map.of("input", images)).get("logits"));
    }
  }

  /** Returns the classifier, with a fixed batch unless that is negative. */
  static Model model(int batch, String firstNode) {
    Map<String, Constant> weights =
        new TreeMap<>(
            Map.of(
                "kernel",
                Constant.of(random(1, 4, 3, 3, 3)),
                "matrix",
                Constant.of(random(2, 4, CLASSES))));
    List<Node> nodes =
        List.of(
            Node.of("Conv", "features", "input", "kernel").withName(firstNode),
            Node.of("Relu", "active", "features").withName("relu"),
            Node.of("GlobalAveragePool", "pooled", "active").withName("pool"),
            Node.of("Flatten", "flat", "pooled").withName("flatten"),
            Node.of("Gemm", "logits", "flat", "matrix").withName("classifier"));
    ValueInfo input = ValueInfo.of("input", DataType.FLOAT32, Shape.of(batch, 3, -1, -1));
    ValueInfo output = ValueInfo.of("logits", DataType.FLOAT32, Shape.of(batch, CLASSES));
    return Bridge.model(ModelDef.of(Graph.of(List.of(input), List.of(output), weights, nodes), 17));
  }

  /** Returns a model of one node, from x to y. */
  static Model single(String operator, DataType type) {
    return single(operator, type, -1);
  }

  static Model single(String operator, DataType type, int length) {
    List<ValueInfo> inputs = List.of(ValueInfo.of("x", type, Shape.of(length)));
    Graph graph =
        Graph.of(
            inputs,
            List.of(inputs.get(0).withName("y")),
            Map.of(),
            List.of(Node.of(operator, "y", "x")));
    return Bridge.model(ModelDef.of(graph, 17));
  }

  private static NdArray random(int seed, int... extents) {
    Shape shape = Shape.of(extents);
    return NdArray.of(
        DataType.FLOAT32, shape, new Random(seed).doubles(shape.count(), -1, 1).toArray());
  }

  Path file(String name) {
    return folder.resolve(name);
  }

  void write(String name, String text) {
    AtomicFile.writeText(file(name), text);
  }

  /** Runs a line in which {@code @} stands for this folder, on the kernels that start soonest. */
  Result octet(String line) {
    return run(
        Stream.of((line + " --kernels portable").split(" ", -1))
            .map(word -> word.replace("@", folder + "/"))
            .toArray(String[]::new));
  }

  static Result run(String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status = Main.run(new PrintWriter(out), new PrintWriter(err), args);
    // Whether a line of progress is printed depends on the clock.
    String messages = err.toString().replaceAll("(?m)^[\\w ]+( \\[[#-]+] \\d+/\\d+| \\d+)\\R", "");
    return new Result(status, out.toString(), messages);
  }
}
