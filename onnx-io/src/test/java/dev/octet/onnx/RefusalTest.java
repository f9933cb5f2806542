package dev.octet.onnx;

import static dev.octet.onnx.Protos.holding;
import static dev.octet.onnx.Protos.tensor;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.octet.DataType;
import dev.octet.Limits;
import dev.octet.Limits.Bound;
import dev.octet.OctetException;
import dev.octet.internal.onnx.proto.AttributeProto;
import dev.octet.internal.onnx.proto.GraphProto;
import dev.octet.internal.onnx.proto.NodeProto;
import dev.octet.internal.onnx.proto.SparseTensorProto;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "'', empty",
    "version https://git-lfs.github.com/spec/v1, Git LFS",
    "<!doctype HTML><html>, HTML",
    "'{\"error\": 404}', JSON",
    "....ORTM, ORT format",
    "....TFL3, TensorFlow Lite",
    "GGUF..., GGUF",
    "some notes, not an ONNX model"
  })
  void saysWhatAFileIsInstead(String content, String words) throws IOException {
    Path file = Files.writeString(folder.resolve("m.onnx"), content);
    assertThatThrownBy(() -> Onnx.read(file))
        .isInstanceOf(OctetException.class)
        .hasMessageStartingWith(file + ": ")
        .hasMessageContaining(words);
  }

  @Test
  void namesAMissingFileAndAFolder() {
    assertThatThrownBy(() -> Onnx.read(folder.resolve("none")))
        .hasMessageContaining("no such file");
    assertThatThrownBy(() -> Onnx.read(folder)).hasMessageContaining("is a folder");
  }

  @Test
  void callsAModelTruncatedWhereverItIsCut() throws IOException {
    byte[] whole =
        holding(tensor(DataType.INT8, 200).setRawData(ByteString.copyFrom(new byte[200])));
    for (int length = 1; length < whole.length; length++) {
      refuses(Arrays.copyOf(whole, length), Limits.defaults(), "truncated");
      Path cut = Files.write(folder.resolve("cut-" + length), Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> Onnx.read(cut)).hasMessageContaining("truncated");
    }
  }

  @Test
  void namesATensorWhoseDataDoesNotFitItsShape() {
    Limits limits = Limits.defaults();
    refuses(
        holding(tensor(DataType.FLOAT32, 2).setRawData(ByteString.fromHex("00"))),
        limits,
        "'w'",
        "8 bytes",
        "gives 1");
    refuses(holding(tensor(DataType.FLOAT32, 2).addFloatData(1)), limits, "'w'", "2 values");
    refuses(holding(tensor(DataType.INT8, -1, -1).addInt32Data(1)), limits, "negative");
    refuses(holding(tensor(DataType.INT8, 1L << 32, 1L << 32)), limits, "too large");
    refuses(holding(tensor(DataType.INT8).setDataType(99)), limits, "element type 99");
  }

  @Test
  void holdsWeightsToTheLimits() {
    byte[] model =
        holding(
            tensor(DataType.INT32, 2).addInt32Data(1).addInt32Data(2),
            tensor(DataType.INT32).setName("v").addInt32Data(3));
    refuses(model, Limits.defaults().with(Bound.TENSOR_BYTES, 7), "tensor-bytes");
    refuses(model, Limits.defaults().with(Bound.MEMORY_BYTES, 11), "memory-bytes");
    assertThat(Onnx.read(model, Limits.defaults().with(Bound.MEMORY_BYTES, 12)).opset())
        .isEqualTo(21);
  }

  @Test
  void checksASparseTensorBeforeMakingItDense() {
    SparseTensorProto.Builder sparse =
        SparseTensorProto.newBuilder()
            .setValues(tensor(DataType.FLOAT32, 1).addFloatData(1))
            .setIndices(tensor(DataType.INT64, 1).addInt64Data(5));
    refuses(with(sparse.addDims(5)), Limits.defaults(), "sparse index 5");
    refuses(with(sparse.setDims(0, 2_000_000_000)), Limits.defaults(), "too large");
  }

  @Test
  void holdsNestingToItsLimit() {
    assertThat(Onnx.read(nested(32)).opset()).isEqualTo(21);
    refuses(nested(33), Limits.defaults(), "nested", "nesting");
    refuses(nested(100), Limits.defaults(), "nested", "nesting");
    assertThat(Onnx.read(nested(100), Limits.defaults().with(Bound.NESTING, 100)).opset())
        .isEqualTo(21);
  }

  @Test
  void stopsReadingAnEndlessStream() {
    InputStream endless =
        new ByteArrayInputStream(new byte[1]) {
          @Override
          public synchronized int read() {
            return 8;
          }

          @Override
          public synchronized int read(byte[] into, int at, int length) {
            return length;
          }
        };
    assertThatThrownBy(() -> Onnx.read(endless, Limits.defaults().with(Bound.MEMORY_BYTES, 1000)))
        .hasMessageContaining("memory-bytes");
  }

  private static byte[] with(SparseTensorProto.Builder sparse) {
    return Protos.model(GraphProto.newBuilder().addSparseInitializer(sparse)).build().toByteArray();
  }

  private static byte[] nested(int depth) {
    GraphProto.Builder graph = GraphProto.newBuilder();
    for (int level = 0; level < depth; level++) {
      AttributeProto.Builder body = AttributeProto.newBuilder().setName("body").setGraph(graph);
      graph = GraphProto.newBuilder().addNode(NodeProto.newBuilder().addAttribute(body));
    }
    return Protos.model(graph).build().toByteArray();
  }

  private static void refuses(byte[] model, Limits limits, String... words) {
    assertThatThrownBy(() -> Onnx.read(model, limits))
        .isInstanceOf(OctetException.class)
        .hasMessageContainingAll(words);
  }
}
