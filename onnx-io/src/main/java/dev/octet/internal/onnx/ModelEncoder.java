package dev.octet.internal.onnx;

import com.google.protobuf.ByteString;
import dev.octet.internal.ir.Attribute;
import dev.octet.internal.ir.Constant;
import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.LocalFunction;
import dev.octet.internal.ir.ModelDef;
import dev.octet.internal.ir.Node;
import dev.octet.internal.onnx.proto.AttributeProto;
import dev.octet.internal.onnx.proto.EntryProto;
import dev.octet.internal.onnx.proto.FunctionProto;
import dev.octet.internal.onnx.proto.GraphProto;
import dev.octet.internal.onnx.proto.ModelProto;
import dev.octet.internal.onnx.proto.NodeProto;
import dev.octet.internal.onnx.proto.OpsetProto;
import dev.octet.internal.onnx.proto.SparseTensorProto;
import dev.octet.internal.onnx.proto.TensorProto;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Turns the IR into messages: the reverse of {@link ModelDecoder}. */
final class ModelEncoder {
  private final Function<Constant, TensorProto.Builder> tensors;

  /** Takes the function that decides where each dense tensor's elements go. */
  ModelEncoder(Function<Constant, TensorProto.Builder> tensors) {
    this.tensors = tensors;
  }

  static EntryProto entry(String key, Object value) {
    return EntryProto.newBuilder().setKey(key).setValue(value.toString()).build();
  }

  /** Returns everything but the main graph. */
  ModelProto withoutGraph(ModelDef model) {
    ModelProto.Builder proto = Wire.restore(ModelProto.newBuilder(), model.extras());
    boolean unnamedDomain = proto.getOpsetImportCount() > 0;
    proto.setIrVersion(model.irVersion()).clearOpsetImport();
    for (OpsetProto opset : opsets(model.opsets())) {
      proto.addOpsetImport(
          unnamedDomain && opset.getDomain().isEmpty()
              ? opset.toBuilder().clearDomain().build()
              : opset);
    }
    setUnlessEmpty(model.producerName(), proto::setProducerName);
    setUnlessEmpty(model.producerVersion(), proto::setProducerVersion);
    model.metadata().forEach((key, value) -> proto.addMetadata(entry(key, value)));
    model.functions().forEach(function -> proto.addFunction(function(function)));
    return proto.build();
  }

  GraphProto graph(Graph graph) {
    GraphProto.Builder proto = Wire.restore(GraphProto.newBuilder(), graph.extras());
    setUnlessEmpty(graph.name(), proto::setName);
    graph.nodes().forEach(node -> proto.addNode(node(node)));
    graph.initializers().forEach((name, constant) -> addInitializer(proto, name, constant));
    return proto
        .addAllInput(ValueInfos.encode(graph.inputs()))
        .addAllOutput(ValueInfos.encode(graph.outputs()))
        .addAllValueInfo(ValueInfos.encode(graph.annotations()))
        .build();
  }

  private void addInitializer(GraphProto.Builder graph, String name, Constant constant) {
    if (constant.source() instanceof SparseFields fields) {
      SparseTensorProto.Builder sparse = sparse(fields);
      sparse.getValuesBuilder().setName(name);
      graph.addSparseInitializer(sparse);
    } else {
      graph.addInitializer(tensors.apply(constant).setName(name));
    }
  }

  private SparseTensorProto.Builder sparse(SparseFields fields) {
    SparseTensorProto.Builder proto = SparseTensorProto.newBuilder();
    Arrays.stream(fields.shape().sizes()).forEach(proto::addDims);
    return proto
        .setValues(tensors.apply(fields.values()))
        .setIndices(tensors.apply(fields.indices()));
  }

  private static List<OpsetProto> opsets(Map<String, Integer> opsets) {
    List<OpsetProto> protos = new ArrayList<>();
    opsets.forEach(
        (domain, version) ->
            protos.add(OpsetProto.newBuilder().setDomain(domain).setVersion(version).build()));
    return protos;
  }

  private FunctionProto function(LocalFunction function) {
    FunctionProto.Builder proto = Wire.restore(FunctionProto.newBuilder(), function.extras());
    setUnlessEmpty(function.domain(), proto::setDomain);
    function.nodes().forEach(node -> proto.addNode(node(node)));
    function.defaults().forEach((name, value) -> proto.addAttributeDefault(attribute(name, value)));
    return proto
        .setName(withoutOverload(function.name(), proto.getOverload()))
        .addAllInput(function.inputs())
        .addAllOutput(function.outputs())
        .addAllOpsetImport(opsets(function.opsets()))
        .build();
  }

  private NodeProto node(Node node) {
    NodeProto.Builder proto = Wire.restore(NodeProto.newBuilder(), node.extras());
    setUnlessEmpty(node.name(), proto::setName);
    setUnlessEmpty(node.domain(), proto::setDomain);
    node.attributes().forEach((name, value) -> proto.addAttribute(attribute(name, value)));
    return proto
        .setOpType(withoutOverload(node.type(), proto.getOverload()))
        .addAllInput(node.inputs())
        .addAllOutput(node.outputs())
        .build();
  }

  private AttributeProto attribute(String name, Attribute attribute) {
    AttributeProto.Builder proto = Wire.restore(AttributeProto.newBuilder(), attribute.extras());
    if (attribute.value() instanceof Attribute.Reference reference) {
      proto.setReference(reference.name());
    } else if (!attribute.value().equals(Attribute.OPAQUE)) {
      proto.setType(setValue(proto, attribute.value()).code());
    }
    return proto.setName(name).build();
  }

  private AttributeKind setValue(AttributeProto.Builder proto, Object value) {
    if (value instanceof Long number) {
      proto.setIntValue(number);
      return AttributeKind.INT;
    } else if (value instanceof Float number) {
      proto.setFloatValue(number);
      return AttributeKind.FLOAT;
    } else if (value instanceof String text) {
      if (!proto.hasStringValue()) {
        proto.setStringValue(ByteString.copyFromUtf8(text));
      }
      return AttributeKind.STRING;
    } else if (value instanceof Graph graph) {
      proto.setGraph(graph(graph));
      return AttributeKind.GRAPH;
    } else if (value instanceof Constant constant) {
      return setTensor(proto, constant);
    }
    return setList(proto, value);
  }

  private AttributeKind setTensor(AttributeProto.Builder proto, Constant constant) {
    if (constant.source() instanceof SparseFields fields) {
      proto.setSparseTensor(sparse(fields));
      return AttributeKind.SPARSE_TENSOR;
    }
    proto.setTensor(tensors.apply(constant));
    return AttributeKind.TENSOR;
  }

  private static AttributeKind setList(AttributeProto.Builder proto, Object list) {
    if (list instanceof long[] numbers) {
      Arrays.stream(numbers).forEach(proto::addInts);
      return AttributeKind.INTS;
    } else if (list instanceof float[] numbers) {
      for (float number : numbers) {
        proto.addFloats(number);
      }
      return AttributeKind.FLOATS;
    }
    if (proto.getStringsCount() == 0) {
      Arrays.stream((String[]) list).map(ByteString::copyFromUtf8).forEach(proto::addStrings);
    }
    return AttributeKind.STRINGS;
  }

  private static String withoutOverload(String name, String overload) {
    String suffix = ModelDecoder.OVERLOAD_SEPARATOR + overload;
    return overload.isEmpty() || !name.endsWith(suffix)
        ? name
        : name.substring(0, name.length() - suffix.length());
  }

  private static void setUnlessEmpty(String value, Consumer<String> setter) {
    if (!value.isEmpty()) {
      setter.accept(value);
    }
  }
}
