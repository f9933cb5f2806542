package dev.octet.internal.cli;

import dev.octet.OctetException;
import dev.octet.internal.tools.TestFolder;
import dev.octet.tools.Checker;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = {
      "Run folders in ONNX's test-data layout and compare the outputs.",
      "Prints pass, wrong or unsupported and each folder's name. Floats may differ by rtol 1e-3 and atol 1e-7, or what the folder's data.json says."
    },
    footer = {
      "  octet check onnx/backend/test/data/node/test_*",
      "  octet check --exact --literal saved-failure"
    })
final class CheckCommand extends Subcommand {
  @Parameters(
      paramLabel = "FOLDER",
      arity = "1..*",
      description = "Holds model.onnx and test_data_set_N, or folders that do.")
  List<Path> folders;

  @Option(names = "--exact", description = "Demand equal bits.")
  boolean exact;

  @Mixin RuntimeOptions runtime;

  private final Map<Checker.Outcome, Integer> counts = new EnumMap<>(Checker.Outcome.class);

  @Override
  public Integer call() {
    Checker checker = Checker.defaults().withSessionOptions(runtime.session()).withExact(exact);
    List<Path> all =
        folders.stream().flatMap(folder -> TestFolder.expand(folder).stream()).toList();
    int status = Main.DONE;
    for (Path folder : all) {
      status = Math.max(status, check(checker, folder));
    }
    if (all.size() > 1 && !counts.isEmpty()) {
      terminal()
          .message(
              counts.entrySet().stream()
                  .map(count -> count.getValue() + " " + count.getKey())
                  .collect(Collectors.joining(", ")));
    }
    return status;
  }

  /** One bad folder does not stop the others. */
  private int check(Checker checker, Path folder) {
    Checker.Result result;
    try {
      result = checker.check(folder);
    } catch (OctetException e) {
      return new Failures(terminal()).failure(e, root.debug);
    } catch (RuntimeException e) {
      new Failures(terminal()).failure(e, root.debug);
      result = new Checker.Result(Checker.Outcome.WRONG, "");
    }
    Path name =
        Objects.requireNonNullElse(folder.toAbsolutePath().normalize().getFileName(), folder);
    terminal().result(result.outcome() + " " + name);
    if (!result.reason().isEmpty()) {
      terminal().message("  " + name + ": " + result.reason());
    }
    counts.merge(result.outcome(), 1, Integer::sum);
    return result.outcome() == Checker.Outcome.PASS ? Main.DONE : Main.NOT_MET;
  }
}
