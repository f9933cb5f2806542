package dev.octet.internal.conformance.command;

import dev.octet.Kernels;
import dev.octet.Match;
import dev.octet.Session;
import dev.octet.SessionOptions;
import dev.octet.Tensor;
import dev.octet.conformance.Case;
import dev.octet.conformance.Oracle;
import dev.octet.conformance.Profile;
import dev.octet.internal.Bridge;
import dev.octet.internal.conformance.compare.CaseFolder;
import dev.octet.internal.conformance.compare.Grade;
import dev.octet.internal.conformance.generate.Family;
import dev.octet.onnx.Onnx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Writes the cases and digests that every leg of the matrix is held to. */
@Command(name = "record", description = "Write cases and the digests of ONNX Runtime's outputs.")
final class RecordCommand implements Callable<Integer> {

  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "FOLDER")
  private Path folder;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Cases of each operator, times its weight (default: ${DEFAULT-VALUE}).")
  private int rounds = 1;

  @Option(names = "--graphs", paramLabel = "N", description = "Graphs (default: ${DEFAULT-VALUE}).")
  private int graphs = 30;

  @Option(
      names = "--model",
      paramLabel = "FILE",
      description = "Add a model of your own, with random inputs.")
  private List<Path> models = new ArrayList<>();

  private final List<Digest> digests = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    List<Family> operators = Family.weighted(Family.operators());
    generate(operators, rounds * operators.size());
    generate(Family.weighted(Family.graphs()), graphs);
    for (int i = 0; i < models.size(); i++) {
      record("model-" + i, Case.random(models.get(i).toString(), Onnx.read(models.get(i)), 1));
    }
    Files.write(folder.resolve(Digest.FILE), digests.stream().map(Digest::line).toList());
    long answered = digests.stream().filter(Digest::fromOracle).count();
    spec.commandLine()
        .getOut()
        .printf("%d digests, %d of them from ONNX Runtime%n", digests.size(), answered);
    return Kit.AGREED;
  }

  private void generate(List<Family> turns, int count) {
    for (int number = 0; number < count; number++) {
      Family family = turns.get(number % turns.size());
      record(family.name() + "-" + number, family.generate(1, number).value());
    }
  }

  private void record(String name, Case sample) {
    boolean exact = Grade.of(sample.model()) == Grade.EXACT;
    Match here = Oracle.match();
    Match elsewhere = here == Match.AVX2 ? Match.AVX512 : Match.AVX2;
    for (Profile profile : Profile.values()) {
      Map<String, Tensor> outputs =
          exact ? oracle(sample, profile) : portable(sample, profile, here);
      digests.add(new Digest(name, profile, here, exact, Digest.of(outputs)));
      if (profile == Profile.FUSED) {
        CaseFolder.write(folder.resolve(name), sample, outputs);
      }
    }
    if (Bridge.definition(sample.model()).graph().allNodes().stream()
        .anyMatch(n -> n.is("Softmax"))) {
      String digest = Digest.of(portable(sample, Profile.FUSED, elsewhere));
      digests.add(new Digest(name, Profile.FUSED, elsewhere, false, digest));
    }
  }

  private static Map<String, Tensor> oracle(Case sample, Profile profile) {
    try (Oracle oracle = Oracle.open(sample.model(), profile)) {
      return oracle.run(sample.inputs());
    }
  }

  private static Map<String, Tensor> portable(Case sample, Profile profile, Match match) {
    SessionOptions options =
        Digest.options(profile, match).withKernels(Kernels.PORTABLE).withThreads(1);
    try (Session session = Session.open(sample.model(), options)) {
      return session.run(sample.inputs());
    }
  }
}
