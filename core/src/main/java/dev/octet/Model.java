package dev.octet;

import dev.octet.internal.Bridge;
import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.ModelDef;
import java.util.List;
import java.util.Map;

/** An immutable ONNX model. {@code dev.octet.onnx.Onnx} reads and writes it. */
public final class Model {
  static {
    Bridge.register(Model.class, Model::new, Model::definition);
  }

  private final ModelDef definition;

  Model(ModelDef definition) {
    this.definition = definition;
  }

  ModelDef definition() {
    return definition;
  }

  /** Returns the inputs that a run may be given, in the model's order. */
  public List<TensorInfo> inputs() {
    Graph graph = definition.graph();
    return definition.callableInputs().stream()
        .map(
            input ->
                new TensorInfo(input, graph.initializers().containsKey(input.name()), metadata()))
        .toList();
  }

  /** Returns the outputs, in the model's order. */
  public List<TensorInfo> outputs() {
    return definition.graph().outputs().stream()
        .map(output -> new TensorInfo(output, false, metadata()))
        .toList();
  }

  /** Returns the version of the standard operator set that the model imports. */
  public int opset() {
    return definition.opset();
  }

  /** Returns the model's metadata entries. */
  public Map<String, String> metadata() {
    return definition.metadata();
  }
}
