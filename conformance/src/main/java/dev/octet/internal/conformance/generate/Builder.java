package dev.octet.internal.conformance.generate;

import static dev.octet.DataType.FLOAT32;

import dev.octet.DataType;
import dev.octet.Tensor;
import dev.octet.conformance.Case;
import dev.octet.internal.Bridge;
import dev.octet.internal.ir.Constant;
import dev.octet.internal.ir.Domains;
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

/** Assembles a model and its inputs. */
final class Builder {
  static final String MICROSOFT = Domains.MICROSOFT + ".";

  final Choices draw;
  final Values values;
  private final Map<String, Tensor> feeds = new LinkedHashMap<>();
  private final List<ValueInfo> inputs = new ArrayList<>();
  private final List<ValueInfo> outputs = new ArrayList<>();
  private final Map<String, Constant> initializers = new LinkedHashMap<>();
  private final List<Node> nodes = new ArrayList<>();
  private int opset = 21;
  private int names;

  Builder(Choices draw) {
    this.draw = draw;
    this.values = new Values(draw);
  }

  int opset() {
    return opset;
  }

  /** Chooses the standard opset that the model imports. */
  void opsetAmong(Integer... versions) {
    opset = draw.oneOf(versions);
  }

  String input(NdArray value) {
    return input(value, value.shape());
  }

  String input(NdArray value, Shape declared) {
    String name = fresh("x");
    feeds.put(name, Bridge.tensor(value));
    inputs.add(ValueInfo.of(name, value.type(), declared));
    return name;
  }

  String constant(NdArray value) {
    String name = fresh("c");
    initializers.put(name, Constant.of(value));
    return name;
  }

  String scalar(double value) {
    return constant(NdArray.scalar(FLOAT32, value));
  }

  String longs(int... values) {
    return constant(NdArray.vector(Arrays.stream(values).asLongStream().toArray()));
  }

  /** Adds a weight that is stored in the model more often than not. */
  String operand(NdArray value) {
    return draw.oneIn(3) ? input(value) : constant(value);
  }

  /** Returns a node with one new output, to be given attributes and then {@link #add}ed. */
  Node node(String qualifiedType, String... operands) {
    int dot = qualifiedType.lastIndexOf('.');
    int count = operands.length;
    while (count > 0 && operands[count - 1].isEmpty()) {
      count--;
    }
    return Node.of(qualifiedType.substring(dot + 1), fresh("v"), Arrays.copyOf(operands, count))
        .withDomain(qualifiedType.substring(0, Math.max(dot, 0)));
  }

  String add(Node node) {
    nodes.add(node.withName(node.type() + "_" + nodes.size()));
    return node.output(0);
  }

  String call(String qualifiedType, String... operands) {
    return add(node(qualifiedType, operands));
  }

  String cast(String value, DataType type) {
    return add(node("Cast", value).with("to", type.code()));
  }

  void output(String value, DataType type) {
    outputs.add(ValueInfo.of(value, type, Shape.UNKNOWN));
  }

  /** Adds a node with one output of each given type, all of them outputs of the model. */
  void finish(Node node, DataType... types) {
    List<String> results = Arrays.stream(types).map(type -> fresh("y")).toList();
    add(node.withOutputs(results));
    for (int i = 0; i < types.length; i++) {
      output(results.get(i), types[i]);
    }
  }

  String fresh(String prefix) {
    return prefix + names++;
  }

  Case build(String name) {
    Graph graph = Graph.of(inputs, outputs, initializers, nodes);
    return Case.of(name, Bridge.model(ModelDef.of(graph, opset)), feeds);
  }
}
