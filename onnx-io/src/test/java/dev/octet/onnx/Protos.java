package dev.octet.onnx;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.octet.DataType;
import dev.octet.Model;
import dev.octet.internal.Bridge;
import dev.octet.internal.ir.Constant;
import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.ModelDef;
import dev.octet.internal.onnx.proto.EntryProto;
import dev.octet.internal.onnx.proto.GraphProto;
import dev.octet.internal.onnx.proto.ModelProto;
import dev.octet.internal.onnx.proto.OpsetProto;
import dev.octet.internal.onnx.proto.TensorProto;
import dev.octet.internal.tensor.NdArray;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Builds models as other tools write them, without going through the code under test. */
final class Protos {
  private Protos() {}

  /** A field that Octet's schema does not declare. */
  static UnknownFieldSet unknown(int field, String content) {
    UnknownFieldSet.Field value =
        UnknownFieldSet.Field.newBuilder()
            .addLengthDelimited(ByteString.copyFromUtf8(content))
            .build();
    return UnknownFieldSet.newBuilder().addField(field, value).build();
  }

  static TensorProto.Builder tensor(DataType type, long... dims) {
    TensorProto.Builder tensor = TensorProto.newBuilder().setName("w").setDataType(type.code());
    Arrays.stream(dims).forEach(tensor::addDims);
    return tensor;
  }

  static TensorProto.Builder external(String location, long offset, long count) {
    return tensor(DataType.UINT8, count)
        .setDataLocation(1)
        .addExternalData(EntryProto.newBuilder().setKey("location").setValue(location))
        .addExternalData(EntryProto.newBuilder().setKey("offset").setValue(Long.toString(offset)));
  }

  static ModelProto.Builder model(GraphProto.Builder graph) {
    return ModelProto.newBuilder()
        .setIrVersion(10)
        .addOpsetImport(OpsetProto.newBuilder().setDomain("").setVersion(21))
        .setGraph(graph);
  }

  static byte[] holding(TensorProto.Builder... tensors) {
    GraphProto.Builder graph = GraphProto.newBuilder();
    Arrays.stream(tensors).forEach(graph::addInitializer);
    return model(graph).build().toByteArray();
  }

  static Model modelWith(Map<String, Constant> initializers) {
    return Bridge.model(ModelDef.of(Graph.of(List.of(), List.of(), initializers, List.of()), 21));
  }

  static NdArray weight(Model model) {
    return Objects.requireNonNull(Bridge.definition(model).graph().initializers().get("w")).load();
  }

  static byte[] written(Model model) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Onnx.write(model, out);
    return out.toByteArray();
  }
}
