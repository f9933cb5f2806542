package dev.octet.internal.onnx;

import com.google.protobuf.ByteString;
import dev.octet.DataType;
import dev.octet.internal.file.RawElements;
import dev.octet.internal.ir.Constant;
import dev.octet.internal.ir.Extras;
import dev.octet.internal.onnx.proto.TensorProto;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;

/**
 * A tensor message whose raw data goes straight to the output, so that writing a model needs no
 * second copy of its weights.
 */
record StreamedTensor(TensorProto header, Constant constant) {
  static StreamedTensor of(String name, Constant constant) {
    return new StreamedTensor(header(constant).setName(name).build(), constant);
  }

  /** Returns a tensor's message without the elements. */
  static TensorProto.Builder header(Constant constant) {
    TensorProto.Builder proto = Wire.restore(TensorProto.newBuilder(), constant.extras());
    Arrays.stream(constant.shape().sizes()).forEach(proto::addDims);
    return proto.setDataType(constant.type().code());
  }

  /** Returns a tensor's message with the elements, in the form they were read in. */
  static TensorProto.Builder whole(Constant constant) {
    if (constant.source() instanceof TypedFields fields) {
      TensorProto.Builder proto =
          Wire.restore(TensorProto.newBuilder(), new Extras(fields.message())).clearDims();
      Arrays.stream(constant.shape().sizes()).forEach(proto::addDims);
      return proto;
    }
    if (constant.type() == DataType.STRING) {
      TensorProto.Builder proto = header(constant);
      Arrays.stream(constant.load().strings(), 0, constant.shape().count())
          .map(ByteString::copyFromUtf8)
          .forEach(proto::addStringData);
      return proto;
    }
    ByteString.Output raw = ByteString.newOutput();
    try {
      RawElements.write(constant.load(), raw);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return header(constant).setRawData(raw.toByteString());
  }

  long size() {
    return header.getSerializedSize()
        + Wire.fieldSize(TensorProto.RAW_DATA_FIELD_NUMBER, constant.fileBytes());
  }

  void writeTo(OutputStream out) throws IOException {
    header.writeTo(out);
    out.write(Wire.header(TensorProto.RAW_DATA_FIELD_NUMBER, constant.fileBytes()));
    RawElements.write(constant.load(), out);
  }
}
