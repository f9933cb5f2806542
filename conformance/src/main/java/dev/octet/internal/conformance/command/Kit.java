package dev.octet.internal.conformance.command;

import dev.octet.OctetException;
import java.io.UncheckedIOException;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The command line of the conformance kit. */
@Command(
    name = "conformance/kit",
    description = "Compares Octet with ONNX Runtime.",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    subcommands = {DiffCommand.class, SweepCommand.class, RecordCommand.class, LegCommand.class})
public final class Kit {
  static final int AGREED = 0;
  static final int DIFFERED = 1;
  private static final int BAD_INPUT = 2;

  private Kit() {}

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  public static CommandLine commandLine() {
    return new CommandLine(new Kit())
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> {
              if (!(failure instanceof OctetException || failure instanceof UncheckedIOException)) {
                throw failure;
              }
              command.getErr().println("error: " + failure.getMessage());
              return BAD_INPUT;
            });
  }
}
