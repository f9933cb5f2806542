package dev.octet.internal.onnx;

import dev.octet.DataType;
import dev.octet.OctetException;
import dev.octet.internal.file.AtomicFile;
import dev.octet.internal.file.FileErrors;
import dev.octet.internal.ir.Constant;
import dev.octet.internal.ir.ModelDef;
import dev.octet.internal.onnx.proto.GraphProto;
import dev.octet.internal.onnx.proto.ModelProto;
import dev.octet.internal.onnx.proto.TensorProto;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes a model, streaming the main graph's weights one at a time. */
public final class ModelWriter {
  private final ModelProto model;
  private final GraphProto graph;
  private final List<Initializer> initializers = new ArrayList<>();

  /** A tensor message of known size. */
  private record Initializer(long size, AtomicFile.Content content) {}

  /**
   * Prepares a model with all its tensors inside, or with the larger ones in an external data file.
   */
  private ModelWriter(ModelDef definition, @Nullable ExternalDataFile external) {
    Function<Constant, TensorProto.Builder> tensors =
        external == null ? StreamedTensor::whole : external::reference;
    Map<String, Constant> sparse = new LinkedHashMap<>();
    for (Map.Entry<String, Constant> entry : definition.graph().initializers().entrySet()) {
      Constant constant = entry.getValue();
      if (constant.source() instanceof SparseFields) {
        sparse.put(entry.getKey(), constant);
      } else if (external != null
          || constant.source() instanceof TypedFields
          || constant.type() == DataType.STRING) {
        // Each is built twice, so that no more than one is held.
        Supplier<TensorProto> proto = () -> tensors.apply(constant).setName(entry.getKey()).build();
        initializers.add(
            new Initializer(proto.get().getSerializedSize(), out -> proto.get().writeTo(out)));
      } else {
        StreamedTensor tensor = StreamedTensor.of(entry.getKey(), constant);
        initializers.add(new Initializer(tensor.size(), tensor::writeTo));
      }
    }
    ModelEncoder encoder = new ModelEncoder(tensors);
    model = encoder.withoutGraph(definition);
    graph = encoder.graph(definition.graph().withInitializers(sparse));
  }

  /** Writes a file, with an external data file if that is asked for or needed. */
  public static void write(ModelDef definition, Path file, boolean withExternalData) {
    ModelWriter writer = FileErrors.at(file, () -> prepare(definition, file, withExternalData));
    AtomicFile.write(file, writer::writeTo);
  }

  /** Writes to a stream and returns the number of bytes. */
  public static long write(ModelDef definition, OutputStream out) throws IOException {
    ModelWriter writer =
        inOneFile(definition, new ExternalDataFile(definition))
            .orElseThrow(
                () -> tooLarge("write it to a Path, so that it can have an external data file"));
    writer.writeTo(out);
    out.flush();
    return writer.size();
  }

  private static ModelWriter prepare(ModelDef definition, Path file, boolean withExternalData)
      throws IOException {
    ExternalDataFile external = new ExternalDataFile(definition);
    Optional<ModelWriter> whole =
        withExternalData ? Optional.empty() : inOneFile(definition, external);
    if (whole.isPresent()) {
      return whole.get();
    }
    external.writeBeside(file);
    ModelWriter writer = new ModelWriter(definition, external);
    if (writer.size() > Wire.MAX_MESSAGE_BYTES) {
      throw tooLarge("that is so even without its weights");
    }
    return writer;
  }

  private static Optional<ModelWriter> inOneFile(ModelDef definition, ExternalDataFile external) {
    return external.tensorBytes() > Wire.MAX_MESSAGE_BYTES
        ? Optional.empty()
        : Optional.of(new ModelWriter(definition, null))
            .filter(writer -> writer.size() <= Wire.MAX_MESSAGE_BYTES);
  }

  private static OctetException tooLarge(String remedy) {
    return new OctetException(
        OctetException.Kind.LIMIT, "the model is too large for the format's 2 GB; " + remedy);
  }

  private long size() {
    return Integer.toUnsignedLong(model.getSerializedSize())
        + Wire.fieldSize(ModelProto.GRAPH_FIELD_NUMBER, graphSize());
  }

  private long graphSize() {
    long size = Integer.toUnsignedLong(graph.getSerializedSize());
    for (Initializer initializer : initializers) {
      size += Wire.fieldSize(GraphProto.INITIALIZER_FIELD_NUMBER, initializer.size());
    }
    return size;
  }

  /** Fields may come in any order, so the graph goes last and its weights at its end. */
  private void writeTo(OutputStream out) throws IOException {
    model.writeTo(out);
    out.write(Wire.header(ModelProto.GRAPH_FIELD_NUMBER, graphSize()));
    graph.writeTo(out);
    for (Initializer initializer : initializers) {
      out.write(Wire.header(GraphProto.INITIALIZER_FIELD_NUMBER, initializer.size()));
      initializer.content().writeTo(out);
    }
  }
}
