package dev.octet.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.internal.conformance.command.Kit;
import dev.octet.internal.conformance.generate.Family;
import dev.octet.onnx.Onnx;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KitTest {
  @TempDir Path folder;

  private final StringWriter printed = new StringWriter();

  private int kit(Object... arguments) {
    PrintWriter out = new PrintWriter(printed, true);
    String[] words = Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new);
    return Kit.commandLine().setOut(out).setErr(out).execute(words);
  }

  private Path saved(Case sample) {
    Path file = folder.resolve("model.onnx");
    Onnx.write(sample.model(), file);
    return file;
  }

  @Test
  void diffAcceptsAModelThatAgrees() {
    assertThat(kit("diff", saved(Family.named("qdq-graph").generate(2).value()))).isZero();
    assertThat(printed.toString()).contains("fused: the same bits", "literal: the same bits");
  }

  @Test
  void diffNamesTheNodeAndSavesTheCase() {
    Path failures = folder.resolve("failures");

    assertThat(kit("diff", saved(FailuresTest.departing()), "--save", failures)).isEqualTo(1);
    assertThat(printed.toString()).contains("QLinearMul node 'culprit'");
    assertThat(failures.resolve("fused/test_data_set_0/output_0.pb")).exists();
  }

  @Test
  void badInputIsOneMessageAndStatusTwo() {
    assertThat(kit("diff", folder.resolve("absent.onnx"))).isEqualTo(2);
    assertThat(printed.toString()).contains("absent.onnx").hasLineCount(1);
    assertThat(kit("sweep", "--only", "Nonesuch")).isEqualTo(2);
  }

  @Test
  void sweepCountsByOperator() {
    assertThat(kit("sweep", "--only", "Erf,Tanh", "--operators", 10)).isZero();
    assertThat(printed.toString()).contains("| Erf | 5 | Bit-exact", "0 of 10 cases failed");
  }

  @Test
  void aLegFailsOnAWrongDigestAndOnOtherKernels() throws IOException {
    assertThat(kit("record", folder, "--rounds", 0, "--graphs", 3)).isZero();
    assertThat(kit("leg", folder, "--kernels", "portable")).isZero();
    assertThat(kit("leg", folder, "--kernels", "vector-64")).isEqualTo(2);

    Path digests = folder.resolve("digests.tsv");
    Files.writeString(
        digests, Files.readString(digests).replaceFirst("[0-9a-f]{64}", "0".repeat(64)));
    assertThat(kit("leg", folder, "--kernels", "portable")).isEqualTo(1);
  }
}
