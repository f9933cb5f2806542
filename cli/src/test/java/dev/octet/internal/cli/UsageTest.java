package dev.octet.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.onnx.Onnx;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UsageTest {
  @TempDir Path folder;

  @Test
  void misspellingsGetASuggestion() {
    Workspace work = new Workspace(folder);

    assertThat(Workspace.run("quantise").refusal()).contains("did you mean 'quantize'");
    assertThat(work.octet("quantize @net.onnx -o @q.onnx --granularty per-tensor").refusal())
        .contains("did you mean '--granularity'");
    assertThat(work.octet("quantize @net.onnx -o @q.onnx --format qop").refusal())
        .contains("--format must be one of qdq, qoperator");
  }

  @Test
  void aStackTraceNeedsDebug() {
    Workspace work = new Workspace(folder);

    assertThat(work.octet("inspect @absent.onnx").refusal())
        .contains("absent.onnx")
        .doesNotContain("Exception");
    assertThat(work.octet("inspect @absent.onnx --debug").err()).contains("    at dev.octet.");
  }

  @Test
  void limitsCanBeChanged() {
    Workspace work = new Workspace(folder);

    assertThat(work.octet("inspect @net.onnx --limit nodes=2").refusal())
        .contains("limit nodes of 2", "--limit NAME=VALUE");
    assertThat(work.octet("inspect @net.onnx --limit nodes=1k").done()).contains("5 nodes");
  }

  @Test
  void runningOutOfMemorySaysWhatToAskFor() {
    StringWriter err = new StringWriter();
    Terminal terminal =
        new Terminal(new PrintWriter(new StringWriter()), new PrintWriter(err), false);

    assertThat(new Failures(terminal).failure(new OutOfMemoryError(), false)).isEqualTo(2);
    assertThat(err.toString()).containsPattern("-Xmx\\d+m");
  }

  @Test
  void namesFromAModelStayText() {
    String hostile = "a\033[2J\r\npass\u202e\u009b\"";
    Workspace work = new Workspace(folder);
    Onnx.write(Workspace.model(-1, hostile), work.file("net.onnx"));

    assertThat(work.octet("inspect @net.onnx").done())
        .contains("a\\u001b[2J\\u000d\\u000apass\\u202e\\u009b");
    Workspace.Result json = work.octet("inspect @net.onnx --json --literal");
    assertThat(json.out()).matches("[ -~\\r\\n]*");
    assertThat(
            json.json().getAsJsonArray("steps").get(0).getAsJsonObject().get("name").getAsString())
        .isEqualTo(hostile);
  }

  @Test
  void helpHasExamplesAndCompletionHasValues() {
    assertThat(Workspace.run("help", "quantize").done())
        .contains("--[no-]bias-correction", "Examples:");
    assertThat(Workspace.run("completion").done()).contains("--granularity", "per-tensor");
  }

  @Test
  void progressIsRedrawnOnATerminalAndRareInALog() {
    AtomicLong now = new AtomicLong();
    StringWriter screen = new StringWriter();
    StringWriter log = new StringWriter();
    List<ProgressBar> bars =
        List.of(
            new ProgressBar(new PrintWriter(screen), true, now::get),
            new ProgressBar(new PrintWriter(log), false, now::get));
    for (int done = 1; done <= 4; done++) {
      now.addAndGet(Duration.ofSeconds(2).toNanos());
      for (ProgressBar bar : bars) {
        bar.update("work", done, 4);
      }
    }
    bars.forEach(ProgressBar::clear);

    assertThat(screen.toString())
        .contains("\rwork [###############-----] 3/4")
        .endsWith(" \r")
        .doesNotContain("\n");
    assertThat(log.toString().lines()).containsExactly("work [###############-----] 3/4");
  }
}
