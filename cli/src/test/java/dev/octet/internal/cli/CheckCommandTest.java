package dev.octet.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.Tensor;
import dev.octet.internal.file.AtomicFile;
import dev.octet.onnx.Onnx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
  @TempDir Path folder;

  private void record(String name, String operator, Tensor input, Tensor expected) {
    Path test = folder.resolve(name);
    Onnx.write(Workspace.single(operator, input.type()), test.resolve("model.onnx"));
    Onnx.writeTensor("", input, test.resolve("test_data_set_0/input_0.pb"));
    Onnx.writeTensor("", expected, test.resolve("test_data_set_0/output_0.pb"));
  }

  private static Tensor floats(float... values) {
    return Tensor.ofFloats(values, values.length);
  }

  private Workspace.Result check(String... options) {
    return Workspace.run(
        Stream.concat(Stream.of("check", folder.toString()), Stream.of(options))
            .toArray(String[]::new));
  }

  @Test
  void printsALineForEachFolder() {
    record(
        "a_close",
        "Neg",
        floats(1, Float.NaN, Float.POSITIVE_INFINITY),
        floats(-1.0005f, Float.NaN, Float.NEGATIVE_INFINITY));
    record("b_far", "Neg", floats(1), floats(-1.002f));
    record("c_infinite", "Neg", floats(1), floats(Float.NEGATIVE_INFINITY));
    record(
        "d_integer",
        "Neg",
        Tensor.ofInts(new int[] {100_000}, 1),
        Tensor.ofInts(new int[] {-100_001}, 1));
    record("e_shape", "Neg", floats(1), floats(-1).reshape(1, 1));
    record("f_unknown", "Frobnicate", floats(1), floats(1));

    Workspace.Result result = check();

    assertThat(result.out().lines())
        .containsExactly(
            "pass a_close",
            "wrong b_far",
            "wrong c_infinite",
            "wrong d_integer",
            "wrong e_shape",
            "unsupported f_unknown");
    assertThat(result.err()).contains("expected -1.002, got -1.0", "Frobnicate");
    assertThat(result.status()).isEqualTo(1);
  }

  @Test
  void theFolderMayLoosenTheToleranceAndExactOverrulesIt() {
    record("loose", "Neg", floats(1), floats(-1.05f));
    AtomicFile.writeText(folder.resolve("loose/data.json"), "\ufeff{\"rtol\": 0.1}");
    record("zero", "Neg", floats(0), floats(0));

    assertThat(check().done().lines()).containsExactly("pass loose", "pass zero");
    assertThat(check("--exact").out().lines()).containsExactly("wrong loose", "wrong zero");
  }

  @Test
  void aFolderWithNothingToCheckIsBadInput() throws IOException {
    record("test", "Neg", floats(1), floats(-1));
    Files.delete(folder.resolve("test/test_data_set_0/output_0.pb"));

    assertThat(check().refusal()).contains("no output_0.pb");
  }
}
