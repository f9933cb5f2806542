package dev.octet.internal.conformance.command;

import dev.octet.Kernels;
import dev.octet.OctetException;
import dev.octet.Session;
import dev.octet.SessionOptions;
import dev.octet.conformance.Case;
import dev.octet.internal.conformance.compare.CaseFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** One leg of the matrix. It never loads ONNX Runtime, so it runs on any JVM. */
@Command(name = "leg", description = "Hold this JVM to recorded digests.")
final class LegCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "FOLDER", description = "What record wrote.")
  private Path folder;

  @Option(
      names = "--kernels",
      required = true,
      paramLabel = "NAME",
      description = "The kernels that must be the ones running: portable, or vector-BITS.")
  private String kernels;

  @Option(
      names = "--threads",
      split = ",",
      paramLabel = "N",
      defaultValue = "1,2,5",
      description = "Default: ${DEFAULT-VALUE}.")
  private List<Integer> threads;

  @Option(
      names = "--skip",
      paramLabel = "REGEX",
      description = "Leave out cases whose name starts so.")
  private @Nullable Pattern skip;

  @Override
  public Integer call() throws IOException {
    List<Digest> recorded =
        Files.readAllLines(folder.resolve(Digest.FILE)).stream().map(Digest::parse).toList();
    List<Digest> digests =
        recorded.stream()
            .filter(digest -> skip == null || !skip.matcher(digest.folder()).lookingAt())
            .toList();
    long agreed = digests.stream().filter(this::agrees).count();
    spec.commandLine()
        .getOut()
        .printf(
            "JDK %d, %s, %s, threads %s: %d of %d digests agree%s%n",
            Runtime.version().feature(),
            System.getProperty("os.arch"),
            kernels,
            threads,
            agreed,
            digests.size(),
            skip == null ? "" : "; " + (recorded.size() - digests.size()) + " left out");
    return agreed > 0 && agreed == digests.size() ? Kit.AGREED : Kit.DIFFERED;
  }

  private boolean agrees(Digest digest) {
    Case sample = CaseFolder.read(folder.resolve(digest.folder()));
    SessionOptions options =
        Digest.options(digest.profile(), digest.match())
            .withKernels(kernels.equals("portable") ? Kernels.PORTABLE : Kernels.VECTOR);
    for (int count : threads) {
      try (Session session = Session.open(sample.model(), options.withThreads(count))) {
        if (!session.kernels().equals(kernels)) {
          throw new OctetException("the kernels are " + session.kernels() + ", not " + kernels);
        }
        if (!Digest.of(session.run(sample.inputs())).equals(digest.sha256())) {
          spec.commandLine().getOut().printf("differs on %d threads: %s%n", count, digest.line());
          return false;
        }
      }
    }
    return true;
  }
}
