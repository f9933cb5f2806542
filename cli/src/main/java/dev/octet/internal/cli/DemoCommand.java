package dev.octet.internal.cli;

import dev.octet.Comparer;
import dev.octet.Comparison;
import dev.octet.Model;
import dev.octet.OctetException;
import dev.octet.Quantizer;
import dev.octet.SessionOptions;
import dev.octet.Tensor;
import dev.octet.onnx.Onnx;
import dev.octet.tools.Benchmark;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description =
        "Quantize the example inside the JAR, run both versions, and print size, accuracy and speed.",
    footer = {"  octet demo", "  octet demo --files-only -o octet-demo"})
final class DemoCommand extends Subcommand {
  private static final Duration TIMING = Duration.ofMillis(500);

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FOLDER",
      description = "Also write the example's model, samples and labels here.")
  @Nullable Path folder;

  @Option(names = "--files-only", description = "Only write those files.")
  boolean filesOnly;

  @Mixin RuntimeOptions runtime;

  @Override
  public Integer call() {
    if (filesOnly && folder == null) {
      throw new OctetException("--files-only needs -o FOLDER");
    }
    SessionOptions options = runtime.session();
    Example example = new Example();
    if (folder != null) {
      example.write(folder);
      terminal().message("Wrote the example to " + folder);
    }
    if (!filesOnly) {
      demonstrate(example, options);
      printCommands();
    }
    return Main.DONE;
  }

  private void demonstrate(Example example, SessionOptions options) {
    Model original = example.model();
    List<Map<String, Tensor>> calibration = example.calibration();
    List<Map<String, Tensor>> evaluation = example.evaluation();
    terminal()
        .result(
            "Quantizing a small CNN for Fashion-MNIST on "
                + calibration.size()
                + " images, and testing it on "
                + evaluation.size()
                + " others.");
    Model quantized =
        Quantizer.defaults()
            .withSessionOptions(options)
            .withProgress(terminal().progress()::update)
            .quantize(original, calibration)
            .model();
    Comparison comparison =
        Comparer.defaults()
            .withSessionOptions(options)
            .withLabels(example.labels())
            .withLayerSamples(0)
            .withProgress(
                done -> terminal().progress().update("Comparing", done, evaluation.size()))
            .compare(original, quantized, evaluation);
    Benchmark benchmark =
        Benchmark.defaults()
            .withSessionOptions(options)
            .withDuration(TIMING)
            .withWarmUp(TIMING.multipliedBy(2));
    Benchmark.Result before = benchmark.run(original, evaluation.get(0));
    Benchmark.Result after = benchmark.run(quantized, evaluation.get(0));
    Comparison.Accuracy accuracy = comparison.accuracy().orElseThrow();
    Table table =
        new Table("", "float32", "int8")
            .add("size", Text.bytes(size(original)), Text.bytes(size(quantized)))
            .add("accuracy", Text.percent(accuracy.reference()), Text.percent(accuracy.candidate()))
            .add("speed", perImage(before), perImage(after));
    terminal()
        .section(
            "On the "
                + after.kernels()
                + " kernels with "
                + Text.count(options.threads(), "thread")
                + ":",
            table);
  }

  private static String perImage(Benchmark.Result result) {
    return Text.milliseconds(result.medianMs()) + "/image";
  }

  private static int size(Model model) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Onnx.write(model, bytes);
    return bytes.size();
  }

  private void printCommands() {
    // The ./octet script says how it was called.
    String script = System.getProperty("octet.command");
    String octet = script == null ? "octet" : quoted(script);
    Table commands = new Table();
    if (folder == null) {
      commands.add(octet + " demo --files-only -o octet-demo");
    }
    String files = (folder == null ? "octet-demo" : quoted(folder.toString())) + "/";
    Stream.of(
            "quantize @model.onnx --data @calibration.npz -o @model.int8.onnx",
            "compare @model.onnx @model.int8.onnx --data @evaluation.npz --labels @labels.txt --html @report.html",
            "bench @model.int8.onnx")
        .forEach(command -> commands.add(octet + " " + command.replace("@", files)));
    terminal()
        .section(
            "The same, step by step"
                + (script == null ? ", where octet is java -jar octet.jar:" : ":"),
            commands);
  }

  private static String quoted(String word) {
    return word.matches("[\\w./:\\\\-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
