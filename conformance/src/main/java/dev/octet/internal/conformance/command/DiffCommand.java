package dev.octet.internal.conformance.command;

import dev.octet.Model;
import dev.octet.OctetException;
import dev.octet.Session;
import dev.octet.Tensor;
import dev.octet.conformance.Case;
import dev.octet.conformance.Conformance;
import dev.octet.conformance.Oracle;
import dev.octet.conformance.Profile;
import dev.octet.data.TensorFiles;
import dev.octet.internal.conformance.compare.Deviation;
import dev.octet.internal.conformance.compare.DrawnInputs;
import dev.octet.internal.conformance.compare.Trial;
import dev.octet.onnx.Onnx;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Compares the engines on a user's model. */
@Command(
    name = "diff",
    description =
        "Run a model in Octet and ONNX Runtime on random inputs, and name the first node that differs.")
final class DiffCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "MODEL")
  private Path file;

  @Option(
      names = "--shape",
      paramLabel = "NAME=1x3x64x64",
      description = "An input's shape, where the model leaves it open.")
  private Map<String, String> shapes = new LinkedHashMap<>();

  @Option(
      names = "--input",
      paramLabel = "FILE.npz",
      description = "Inputs to use as they are, keyed by name.")
  private @Nullable Path given;

  @Option(
      names = "--profile",
      split = ",",
      defaultValue = "fused,literal",
      description = "Default: ${DEFAULT-VALUE}.")
  private List<Profile> profiles;

  @Option(
      names = "--tries",
      paramLabel = "N",
      description = "Sets of inputs (default: ${DEFAULT-VALUE}).")
  private int tries = 3;

  @Option(
      names = "--seed",
      description = "Another seed gives other inputs (default: ${DEFAULT-VALUE}).")
  private long seed = 1;

  @Option(
      names = "--save",
      paramLabel = "FOLDER",
      description = "Keep a differing case for octet check.")
  private @Nullable Path save;

  @Override
  public Integer call() {
    if (tries < 1) {
      throw new OctetException("--tries must be at least 1");
    }
    Model model = Onnx.read(file);
    Map<String, Tensor> fixed = given == null ? Map.of() : TensorFiles.read(given);
    Map<String, long[]> extents = new HashMap<>();
    shapes.forEach((name, text) -> extents.put(name, extents(text)));
    List<Map<String, Tensor>> inputs =
        LongStream.range(0, tries)
            .mapToObj(i -> DrawnInputs.draw(model, extents, fixed, seed + i))
            .distinct()
            .toList();
    spec.commandLine().getOut().println("Inputs: " + inputs.get(0));
    long agreeing = profiles.stream().filter(profile -> agrees(model, inputs, profile)).count();
    return agreeing == profiles.size() ? Kit.AGREED : Kit.DIFFERED;
  }

  private static long[] extents(String text) {
    try {
      return Arrays.stream(text.split("[x,]", -1))
          .map(String::strip)
          .mapToLong(Long::parseLong)
          .toArray();
    } catch (NumberFormatException e) {
      throw new OctetException("'" + text + "' is not a shape; write it like 1x3x64x64", e);
    }
  }

  private boolean agrees(Model model, List<Map<String, Tensor>> inputs, Profile profile) {
    try (Session session = Session.open(model, profile.options());
        Oracle oracle = Oracle.open(file, profile)) {
      for (Map<String, Tensor> input : inputs) {
        Map<String, Tensor> expected = oracle.run(input);
        Deviation deviation = Deviation.between(expected, session.run(input));
        if (!deviation.isNone()) {
          explain(new Trial(Case.of(file.toString(), model, input), profile, expected, deviation));
          return false;
        }
      }
    }
    spec.commandLine()
        .getOut()
        .printf("%s: the same bits, %d of %2$d times%n", profile, inputs.size());
    return true;
  }

  private void explain(Trial trial) {
    PrintWriter out = spec.commandLine().getOut();
    out.println(trial.profile() + ": " + trial.deviation());
    Conformance.firstDifference(trial.sample(), trial.profile())
        .ifPresent(found -> out.println("  " + found));
    if (save != null) {
      out.println("  replay: " + trial.save(save.resolve(trial.profile().toString())));
    }
  }
}
