package dev.octet.internal.cli;

import dev.octet.OctetException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

/** What the commands share. */
@Command(sortOptions = false, abbreviateSynopsis = true, footerHeading = "%nExamples:%n")
abstract class Subcommand implements Callable<Integer> {
  @ParentCommand RootCommand root;

  Terminal terminal() {
    return root.terminal;
  }

  /** Does some work on a file, whose name then leads any message about it. */
  static <T> T about(Path file, Supplier<T> work) {
    try {
      return work.get();
    } catch (OctetException e) {
      throw String.valueOf(e.getMessage()).contains(file.toString()) ? e : e.at(file.toString());
    }
  }
}
