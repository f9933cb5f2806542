package dev.octet.internal.onnx;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.WireFormat;
import dev.octet.OctetException;
import dev.octet.internal.ir.Extras;
import java.io.IOException;
import java.io.OutputStream;

/** What the reader and the writer share about protobuf's encoding. */
final class Wire {
  /** Protobuf's parsers refuse a message of 2 GiB. */
  static final long MAX_MESSAGE_BYTES = Integer.MAX_VALUE - 16;

  private Wire() {}

  /** Returns a stream whose byte fields are views of the array rather than copies. */
  static CodedInputStream aliasing(byte[] bytes) {
    CodedInputStream in = UnsafeByteOperations.unsafeWrap(bytes).newCodedInput();
    in.enableAliasing(true);
    return in;
  }

  /** Keeps what is left of a message once the fields that the IR holds are cleared. */
  static Extras extras(MessageLite.Builder rest) {
    MessageLite message = rest.build();
    return message.getSerializedSize() == 0 ? Extras.NONE : new Extras(message.toByteArray());
  }

  /** Starts a message from what {@link #extras} kept. */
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

  /** Writes what precedes the content of a length-delimited field. */
  static void startField(int field, long length, OutputStream out) throws IOException {
    byte[] header = new byte[(int) (fieldSize(field, length) - length)];
    CodedOutputStream coded = CodedOutputStream.newInstance(header);
    coded.writeTag(field, WireFormat.WIRETYPE_LENGTH_DELIMITED);
    coded.writeUInt64NoTag(length);
    out.write(header);
  }
}
