package dev.octet.internal.onnx;

import com.google.protobuf.UnsafeByteOperations;
import dev.octet.DataType;
import dev.octet.Limits;
import dev.octet.Limits.Bound;
import dev.octet.OctetException;
import dev.octet.internal.file.FileErrors;
import dev.octet.internal.file.RawElements;
import dev.octet.internal.ir.Constant;
import dev.octet.internal.ir.Extras;
import dev.octet.internal.onnx.proto.SparseTensorProto;
import dev.octet.internal.onnx.proto.TensorProto;
import dev.octet.internal.tensor.Budget;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Turns one model's stored tensors into constants, and holds their sum to the limits. */
final class TensorDecoder {

  private final Limits limits;
  private final ExternalData external;
  private long totalBytes;
  private long copiedBytes;

  TensorDecoder(Limits limits, ExternalData external) {
    this.limits = limits;
    this.external = external;
  }

  Constant dense(TensorProto proto) {
    return dense(proto, Optional.empty());
  }

  /** Decodes a tensor whose raw data may have been left in the model's file. */
  Constant dense(TensorProto proto, Optional<WeightFile.Region> rawData) {
    return FileErrors.at(describe(proto), () -> decode(proto, rawData));
  }

  Constant sparse(SparseTensorProto proto) {
    Constant values = dense(proto.getValues());
    Constant indices = dense(proto.getIndices());
    return FileErrors.at(
        describe(proto.getValues()),
        () -> {
          SparseFields fields = new SparseFields(shape(proto.getDimsList()), values, indices);
          reserve(values.type(), fields.shape());
          fields.check();
          return new Constant(values.type(), fields.shape(), fields, Extras.NONE);
        });
  }

  private Constant decode(TensorProto proto, Optional<WeightFile.Region> rawData)
      throws IOException {
    DataType type = DataType.fromCode(proto.getDataType());
    if (type == DataType.UNDEFINED) {
      throw new OctetException("it has no element type");
    }
    Shape shape = shape(proto.getDimsList());
    long bytes = reserve(type, shape);
    Optional<WeightFile.Region> region =
        proto.getDataLocation() == ExternalData.EXTERNAL
            ? Optional.of(external.locate(proto, bytes))
            : rawData;
    boolean raw = region.isPresent() || proto.hasRawData();
    if (!raw || type == DataType.STRING) {
      TypedFields fields = new TypedFields(type, shape, withoutRawData(proto).build());
      fields.check();
      return new Constant(type, shape, fields, Extras.NONE);
    }
    long given = region.isPresent() ? region.get().length() : proto.getRawData().size();
    if (given != bytes) {
      throw new OctetException(
          "%s%s needs %s bytes, but the file gives %s".formatted(type, shape, bytes, given));
    }
    if (type == DataType.COMPLEX64 || type == DataType.COMPLEX128) {
      return complex(type, shape, proto, region);
    }
    Extras extras = Wire.extras(withoutRawData(proto).clearDims().clearDataType());
    return new Constant(type, shape, source(type, shape, proto, region), extras);
  }

  /** No array holds complex numbers, so their bytes are only kept for writing. */
  private Constant complex(
      DataType type, Shape shape, TensorProto proto, Optional<WeightFile.Region> region)
      throws IOException {
    Shape flat = Shape.checked(RawElements.bytes(type, shape.count()));
    byte[] bytes = source(DataType.UINT8, flat, proto, region).get().bytes();
    TensorProto kept =
        withoutRawData(proto).setRawData(UnsafeByteOperations.unsafeWrap(bytes)).build();
    return new Constant(type, shape, new TypedFields(type, shape, kept), Extras.NONE);
  }

  private Supplier<NdArray> source(
      DataType type, Shape shape, TensorProto proto, Optional<WeightFile.Region> stored)
      throws IOException {
    if (stored.isEmpty()) {
      NdArray array =
          RawElements.decode(type, shape, List.of(proto.getRawData().asReadOnlyByteBuffer()));
      return () -> array;
    }
    WeightFile.Region region = stored.get();
    // Tensors may overlap in a file, so its size alone does not bound what copying them takes.
    boolean worthCopying = region.file().isSmall() || region.length() < WeightFile.CHUNK_BYTES;
    if (!worthCopying || copiedBytes + region.length() > WeightFile.SMALL_BYTES) {
      return region.map(type, shape);
    }
    copiedBytes += region.length();
    NdArray array = region.read(type, shape);
    return () -> array;
  }

  /** Counts a tensor against the limits and returns its size in a file. */
  private long reserve(DataType type, Shape shape) {
    long bytes = RawElements.bytes(type, shape.count());
    long inMemory = Math.max(bytes, shape.count());
    Budget.check(limits, Bound.TENSOR_BYTES, inMemory, "the tensor is too large");
    Budget.checkMemory(limits, inMemory);
    totalBytes += inMemory;
    Budget.check(limits, Bound.MEMORY_BYTES, totalBytes, "the weights are too large");
    return bytes;
  }

  private static TensorProto.Builder withoutRawData(TensorProto proto) {
    TensorProto.Builder rest = proto.toBuilder().clearRawData();
    return proto.getDataLocation() == ExternalData.EXTERNAL
        ? rest.clearDataLocation().clearExternalData()
        : rest;
  }

  private static Shape shape(List<Long> dims) {
    return Shape.checked(dims.stream().mapToLong(Long::longValue).toArray());
  }

  private static String describe(TensorProto proto) {
    return proto.getName().isEmpty() ? "tensor" : "tensor '" + proto.getName() + "'";
  }
}
