package dev.octet.internal.onnx;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.WireFormat;
import dev.octet.OctetException;
import dev.octet.internal.ir.Extras;
import java.io.IOException;
import java.nio.ByteBuffer;

/** What the reader and the writer share about protobuf's encoding. */
final class Wire {
  /** Protobuf's parsers refuse a message of 2 GiB. */
  static final long MAX_MESSAGE_BYTES = Integer.MAX_VALUE - 16;

  private Wire() {}

  /** Starts a message from the fields that the IR does not hold. */
  static <B extends MessageLite.Builder> B restore(B builder, Extras extras) {
    if (extras.bytes().length > 0) {
      try {
        builder.mergeFrom(extras.bytes());
      } catch (InvalidProtocolBufferException e) {
        throw new OctetException("the model's annotations are nested too deeply to write", e);
      }
    }
    return builder;
  }

  /** Returns the size of a length-delimited field. */
  static long fieldSize(int field, long length) {
    return CodedOutputStream.computeTagSize(field)
        + CodedOutputStream.computeUInt64SizeNoTag(length)
        + length;
  }

  /** Returns a length-delimited field. */
  static byte[] field(int field, byte[] content) {
    byte[] header = header(field, content.length);
    return ByteBuffer.allocate(header.length + content.length).put(header).put(content).array();
  }

  /** Returns what precedes the content of a length-delimited field. */
  static byte[] header(int field, long length) {
    byte[] header = new byte[(int) (fieldSize(field, length) - length)];
    try {
      CodedOutputStream coded = CodedOutputStream.newInstance(header);
      coded.writeTag(field, WireFormat.WIRETYPE_LENGTH_DELIMITED);
      coded.writeUInt64NoTag(length);
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
    return header;
  }
}
