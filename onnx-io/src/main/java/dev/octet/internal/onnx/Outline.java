package dev.octet.internal.onnx;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import dev.octet.internal.onnx.Census.Message;
import dev.octet.internal.onnx.proto.GraphProto;
import dev.octet.internal.onnx.proto.ModelProto;
import dev.octet.internal.onnx.proto.TensorProto;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A model's messages, whose main weights may have been left in the file.
 *
 * @param graph null if there is none
 */
record Outline(Fields model, @Nullable Fields graph, List<Initializer> initializers) {
  /** A tensor, and where its raw data lies if that was left out. */
  record Initializer(Fields tensor, Optional<WeightFile.Region> rawData) {}

  /** Reads one length-delimited field, up to the stream's current limit. */
  private interface FieldReader {
    void read() throws IOException;
  }

  static Outline of(byte[] bytes, Census census) throws IOException {
    Fields model = Fields.of(census.counted(bytes, Message.MODEL));
    Fields graph = model.message(ModelProto.GRAPH_FIELD_NUMBER);
    return new Outline(
        model, model.has(ModelProto.GRAPH_FIELD_NUMBER) ? graph : null, initializers(graph));
  }

  static List<Initializer> initializers(Fields graph) {
    return graph.messages(GraphProto.INITIALIZER_FIELD_NUMBER).stream()
        .map(tensor -> new Initializer(tensor, Optional.empty()))
        .toList();
  }

  /** Reads a file but skips the raw data of its larger initializers. */
  static Outline read(WeightFile file, Census census) throws IOException {
    try (InputStream stream = Files.newInputStream(file.path())) {
      CodedInputStream in = CodedInputStream.newInstance(stream);
      in.pushLimit((int) file.size());
      return new Splitter(file, in, census).model();
    }
  }

  /** Walks from the model through its graph to each initializer's raw data. */
  private static final class Splitter {
    /** So much is read at a time, so that a file of too many messages is refused early. */
    private static final int PIECE_BYTES = 1 << 20;

    private final WeightFile file;
    private final CodedInputStream in;
    private final Census census;
    private final List<Initializer> initializers = new ArrayList<>();
    private final List<byte[]> graph = new ArrayList<>();
    private boolean hasGraph;

    /** That of the tensor being read. */
    private WeightFile.@Nullable Region rawData;

    Splitter(WeightFile file, CodedInputStream in, Census census) {
      this.census = census;
      this.file = file;
      this.in = in;
    }

    Outline model() throws IOException {
      List<byte[]> model = split(Message.MODEL, ModelProto.GRAPH_FIELD_NUMBER, this::graph);
      return new Outline(joined(model), hasGraph ? joined(graph) : null, initializers);
    }

    private static Fields joined(List<byte[]> pieces) {
      return Fields.of(pieces.toArray(new byte[0][]));
    }

    private void graph() throws IOException {
      hasGraph = true;
      graph.addAll(split(Message.GRAPH, GraphProto.INITIALIZER_FIELD_NUMBER, this::tensor));
    }

    private void tensor() throws IOException {
      int length = in.getBytesUntilLimit();
      if (length < WeightFile.CHUNK_BYTES) {
        census.add(length);
        byte[] whole = census.counted(in.readRawBytes(length), Message.TENSOR);
        initializers.add(new Initializer(Fields.of(whole), Optional.empty()));
        return;
      }
      rawData = null;
      List<byte[]> rest = split(Message.TENSOR, TensorProto.RAW_DATA_FIELD_NUMBER, this::rawData);
      initializers.add(new Initializer(joined(rest), Optional.ofNullable(rawData)));
    }

    private void rawData() throws IOException {
      rawData = new WeightFile.Region(file, in.getTotalBytesRead(), in.getBytesUntilLimit());
      in.skipRawBytes(in.getBytesUntilLimit());
    }

    /** Hands one field to the reader, and returns the bytes of all others. */
    private List<byte[]> split(Message message, int field, FieldReader reader) throws IOException {
      List<byte[]> others = new ArrayList<>();
      int start = in.getTotalBytesRead();
      for (int end = start; ; end = in.getTotalBytesRead()) {
        int tag = in.readTag();
        boolean isHanded = tag == Fields.tag(field, WireFormat.WIRETYPE_LENGTH_DELIMITED);
        // A tensor stays whole, so that one with typed fields can keep that array.
        boolean isFull = message != Message.TENSOR && end - start > PIECE_BYTES;
        if (end > start && (tag == 0 || isHanded || isFull)) {
          census.expect(end - start);
          byte[] piece = new WeightFile.Region(file, start, end - start).readBytes();
          others.add(census.counted(piece, message));
          start = end;
        }
        if (tag == 0) {
          return others;
        } else if (isHanded) {
          int outer = in.pushLimit(in.readRawVarint32());
          census.add(Census.MESSAGE_BYTES);
          reader.read();
          in.popLimit(outer);
          start = in.getTotalBytesRead();
        } else {
          Census.skip(in, tag);
        }
      }
    }
  }
}
