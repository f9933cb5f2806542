package dev.octet.conformance;

import dev.octet.DataType;
import dev.octet.Session;
import dev.octet.SessionOptions;
import dev.octet.Tensor;
import dev.octet.internal.Bridge;
import dev.octet.internal.conformance.oracle.NativeSession;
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
import java.util.TreeMap;

/** Builds small cases from nodes. The input is {@code x}, and the last node gives the output. */
final class Models {
  private Models() {}

  static Case of(NdArray x, Map<String, NdArray> weights, DataType result, Node... nodes) {
    Map<String, Constant> initializers = new TreeMap<>();
    weights.forEach((name, value) -> initializers.put(name, Constant.of(value)));
    Graph graph =
        Graph.of(
            List.of(ValueInfo.of("x", x.type(), x.shape())),
            List.of(ValueInfo.of(nodes[nodes.length - 1].output(0), result, Shape.UNKNOWN)),
            initializers,
            List.of(nodes));
    return Case.of("sample", Bridge.model(ModelDef.of(graph, 21)), Map.of("x", Bridge.tensor(x)));
  }

  static NdArray filled(DataType type, double value, int... shape) {
    double[] values = new double[Shape.of(shape).count()];
    Arrays.fill(values, value);
    return NdArray.of(type, Shape.of(shape), values);
  }

  static Tensor inOctet(Case sample, SessionOptions options) {
    try (Session session = Session.open(sample.model(), options)) {
      return first(session.run(sample.inputs()));
    }
  }

  static Tensor inOracle(Case sample, Profile profile) {
    try (Oracle oracle = Oracle.open(sample.model(), profile)) {
      return first(oracle.run(sample.inputs()));
    }
  }

  /** Runs ONNX Runtime with nothing done about saturation. */
  static Tensor inPlainOnnxRuntime(Case sample) {
    try (NativeSession session = NativeSession.literal(NativeSession.Source.of(sample.model()))) {
      return first(session.run(sample.inputs()));
    }
  }

  private static Tensor first(Map<String, Tensor> outputs) {
    return outputs.values().iterator().next();
  }
}
