package dev.octet.internal.onnx;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.WireFormat;
import dev.octet.Limits;
import dev.octet.Limits.Bound;
import dev.octet.OctetException;
import dev.octet.internal.onnx.proto.TensorProto;
import dev.octet.internal.tensor.Budget;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Checks that messages are well formed, and counts what decoding them will take, before it does.
 * Two bytes of a file can be an empty node, which takes a hundred times that in memory.
 */
final class Census {
  static final int MESSAGE_BYTES = 192;
  private static final int TEXT_BYTES = 48;
  private static final int NUMBER_BYTES = 8;

  /** Any heap has room for this, and a smaller limit is meant for the tensors. */
  private static final int ALWAYS_ALLOWED = 1 << 20;

  /** A graph, a node and an attribute lie between one graph and the next. */
  private static final int MESSAGES_PER_LEVEL = 3;

  /** The model, a function, and a value's type down to its extents. */
  private static final int OTHER_MESSAGES = 12;

  /** The messages that hold other messages or packed integers. */
  enum Message {
    MODEL,
    FUNCTION,
    GRAPH,
    NODE,
    ATTRIBUTE,
    TENSOR,
    SPARSE_TENSOR,
    VALUE,
    TYPE,
    TENSOR_TYPE,
    HOLDER_TYPE,
    MAP_TYPE,
    SHAPE,
    HOLDER,
    OTHER;

    /** Returns the message in a field, by its number in ONNX's schema. */
    @Nullable Message in(int field) {
      return switch (this) {
        case MODEL ->
            field == 7 ? GRAPH : field == 25 ? FUNCTION : field == 8 || field == 14 ? OTHER : null;
        case FUNCTION -> field == 7 ? NODE : field == 11 ? ATTRIBUTE : field == 9 ? OTHER : null;
        case GRAPH ->
            switch (field) {
              case 1 -> NODE;
              case 5 -> TENSOR;
              case 11, 12, 13 -> VALUE;
              case 15 -> SPARSE_TENSOR;
              default -> null;
            };
        case NODE -> field == 5 ? ATTRIBUTE : null;
        case ATTRIBUTE ->
            field == 5 ? TENSOR : field == 6 ? GRAPH : field == 22 ? SPARSE_TENSOR : null;
        case TENSOR -> field == 13 ? OTHER : null;
        case SPARSE_TENSOR -> field <= 2 ? TENSOR : null;
        case VALUE -> field == 2 ? TYPE : null;
        case TYPE ->
            field == 1
                ? TENSOR_TYPE
                : field == 4 || field == 9 ? HOLDER_TYPE : field == 5 ? MAP_TYPE : null;
        case HOLDER_TYPE -> field == 1 ? TYPE : null;
        case MAP_TYPE -> field == 2 ? TYPE : null;
        case TENSOR_TYPE -> field == 2 ? SHAPE : null;
        case SHAPE -> field == 1 ? OTHER : null;
        case HOLDER -> field == 3 ? TENSOR : field == 5 ? HOLDER : null;
        case OTHER -> null;
      };
    }

    /** Returns the size in memory of a field's packed integers, or zero if it has none. */
    int packedBytes(int field) {
      return switch (this) {
        case TENSOR ->
            field == 5 ? Integer.BYTES : field == 1 || field == 7 || field == 11 ? Long.BYTES : 0;
        case ATTRIBUTE -> field == 8 ? Long.BYTES : 0;
        case SPARSE_TENSOR -> field == 3 ? Long.BYTES : 0;
        default -> 0;
      };
    }

    /** Returns the size of each of a field's packed floats, or one if it has none. */
    int floatBytes(int field) {
      return switch (this) {
        case TENSOR -> field == 4 ? Float.BYTES : field == 10 ? Double.BYTES : 1;
        case ATTRIBUTE -> field == 7 ? Float.BYTES : 1;
        default -> 1;
      };
    }
  }

  private final Limits limits;
  private final int mostDepth;
  private long bytes;
  private long nodes;

  Census(Limits limits) {
    this.limits = limits;
    int levels = (int) Math.min(limits.get(Bound.NESTING), Short.MAX_VALUE);
    mostDepth = levels * MESSAGES_PER_LEVEL + OTHER_MESSAGES;
  }

  /** Refuses to read a field that could not be held. */
  void expect(long length) {
    if (length > ALWAYS_ALLOWED) {
      Budget.check(limits, Bound.MEMORY_BYTES, length, "the file is too large to parse");
      Budget.checkMemory(limits, length);
    }
  }

  void add(long more) {
    bytes += more;
    expect(bytes);
  }

  /** Counts some whole fields of a message, and returns them. */
  byte[] counted(byte[] fields, Message message) throws IOException {
    fields(CodedInputStream.newInstance(fields), message, 0);
    expect(bytes);
    return fields;
  }

  static void skip(CodedInputStream in, int tag) throws IOException {
    if (!in.skipField(tag)) {
      throw new InvalidProtocolBufferException("a group ends that never began");
    }
  }

  private void fields(CodedInputStream in, Message message, int depth) throws IOException {
    for (int last = 0, tag = in.readTag(); tag != 0; last = tag, tag = in.readTag()) {
      if (WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_LENGTH_DELIMITED) {
        int outer = in.pushLimit(in.readRawVarint32());
        field(in, message, WireFormat.getTagFieldNumber(tag), depth);
        in.skipRawBytes(in.getBytesUntilLimit());
        in.popLimit(outer);
      } else {
        int start = in.getTotalBytesRead();
        skip(in, tag);
        boolean isGroup = WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_START_GROUP;
        bytes += isGroup ? (long) TEXT_BYTES * (in.getTotalBytesRead() - start) : 0;
        bytes += tag == last ? NUMBER_BYTES : TEXT_BYTES;
      }
    }
  }

  private void field(CodedInputStream in, Message message, int field, int depth)
      throws IOException {
    Message inner = message.in(field);
    int packed = message.packedBytes(field);
    if (inner != null) {
      bytes += MESSAGE_BYTES;
      if (inner == Message.NODE) {
        Budget.check(limits, Bound.NODES, ++nodes, "the model has too many nodes");
      }
      if (depth >= mostDepth) {
        throw new OctetException(
            OctetException.Kind.LIMIT,
            "subgraphs or sequences are nested deeper than the limit %s of %s; raise it if you trust the file"
                .formatted(Bound.NESTING, limits.get(Bound.NESTING)));
      }
      fields(in, inner, depth + 1);
    } else if (in.getBytesUntilLimit() % message.floatBytes(field) != 0) {
      throw new InvalidProtocolBufferException("packed floats end within one");
    } else if (packed > 0) {
      bytes += TEXT_BYTES;
      for (; in.getBytesUntilLimit() > 0; bytes += packed) {
        in.readRawVarint64();
      }
    } else {
      // Raw data counts as weights.
      boolean isRaw = message == Message.TENSOR && field == TensorProto.RAW_DATA_FIELD_NUMBER;
      bytes += TEXT_BYTES + (isRaw ? 0 : in.getBytesUntilLimit());
    }
  }
}
