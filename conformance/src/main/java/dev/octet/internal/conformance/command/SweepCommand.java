package dev.octet.internal.conformance.command;

import dev.octet.OctetException;
import dev.octet.conformance.Case;
import dev.octet.conformance.Profile;
import dev.octet.internal.conformance.compare.Deviation;
import dev.octet.internal.conformance.compare.Grade;
import dev.octet.internal.conformance.compare.Trial;
import dev.octet.internal.conformance.generate.Family;
import dev.octet.internal.conformance.generate.Generated;
import dev.octet.internal.conformance.oracle.Machine;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The long run over generated cases. */
@Command(
    name = "sweep",
    description = "Run generated cases in both profiles, and count them by operator.")
final class SweepCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(
      names = "--operators",
      paramLabel = "N",
      description = "Single operators (default: ${DEFAULT-VALUE}).")
  private int operators = 90_000;

  @Option(names = "--graphs", paramLabel = "N", description = "Graphs (default: ${DEFAULT-VALUE}).")
  private int graphs = 10_000;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "NAME",
      description = "Only these generators.")
  private List<String> only = new ArrayList<>();

  @Option(
      names = "--seed",
      description = "Another seed gives other cases (default: ${DEFAULT-VALUE}).")
  private long seed = 1;

  @Option(
      names = "--keep",
      paramLabel = "N",
      description = "Failures to shrink and save for each generator (default: ${DEFAULT-VALUE}).")
  private int keep = 1;

  @Option(
      names = "--failures",
      paramLabel = "FOLDER",
      description = "Where to save them (default: ${DEFAULT-VALUE}).")
  private Path failures = Path.of("target", "failures");

  private final Map<String, Tally> tallies = new TreeMap<>();

  private static final class Tally {
    int cases;
    int failed;
    Grade grade = Grade.EXACT;
    Deviation worst = Deviation.NONE;
  }

  @Override
  public Integer call() {
    List<Family> chosen = only.isEmpty() ? Family.all() : only.stream().map(Family::named).toList();
    sweep(Family.operators().stream().filter(chosen::contains).toList(), operators);
    sweep(Family.graphs().stream().filter(chosen::contains).toList(), graphs);
    PrintWriter out = spec.commandLine().getOut();
    out.println("| Generator | Cases | Grade | Largest error | Failed |\n|---|--:|---|--:|--:|");
    tallies.forEach(
        (name, tally) ->
            out.printf(
                Locale.ROOT,
                "| %s | %d | %s | %.3g | %d |%n",
                name,
                tally.cases,
                tally.grade,
                tally.grade.error(tally.worst),
                tally.failed));
    int failed = tallies.values().stream().mapToInt(tally -> tally.failed).sum();
    int cases = tallies.values().stream().mapToInt(tally -> tally.cases).sum();
    out.printf("%n%d of %d cases failed on %s%n", failed, cases, Machine.probed());
    return failed == 0 ? Kit.AGREED : Kit.DIFFERED;
  }

  private void sweep(List<Family> families, int count) {
    List<Family> turns = Family.weighted(families);
    for (int index = 0; index < count && !turns.isEmpty(); index++) {
      Family family = turns.get(index % turns.size());
      Tally tally = tallies.computeIfAbsent(family.name(), name -> new Tally());
      // Numbered within the family, so that --only meets the same cases as the whole sweep.
      judge(family.generate(seed, tally.cases++), tally);
      if (index % 5000 == 4999) {
        spec.commandLine().getErr().printf("%d of %d%n", index + 1, count);
      }
    }
  }

  private void judge(Generated generated, Tally tally) {
    Case sample = generated.value();
    tally.grade = Grade.of(sample.model());
    try {
      for (Profile profile : List.of(Profile.LITERAL, Profile.FUSED)) {
        Trial trial = Trial.run(sample, profile);
        tally.worst = tally.worst.max(trial.deviation());
        if (!trial.meets(tally.grade)) {
          if (tally.failed++ < keep) {
            save(Trial.run(generated.smallest(simpler -> fails(simpler, profile)), profile), tally);
          }
          return;
        }
      }
    } catch (OctetException refusal) {
      // A case without an answer proves nothing, so it counts against the generator.
      if (tally.failed++ < keep) {
        spec.commandLine().getOut().println(refusal.getMessage() + "\n" + sample + "\n");
      }
    }
  }

  private static boolean fails(Case sample, Profile profile) {
    try {
      return !Trial.run(sample, profile).meets(Grade.of(sample.model()));
    } catch (OctetException refusal) {
      return false;
    }
  }

  private void save(Trial trial, Tally tally) {
    String replay = trial.save(failures.resolve(trial.sample().name() + "-" + tally.cases));
    spec.commandLine().getOut().printf("%s%n%s%nReplay: %s%n%n", trial, trial.sample(), replay);
  }
}
