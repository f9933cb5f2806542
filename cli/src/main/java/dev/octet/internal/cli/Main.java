package dev.octet.internal.cli;

import java.io.PrintWriter;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.ParseResult;

/** The program's entry point. */
public final class Main {
  static final int DONE = 0;
  static final int NOT_MET = 1;
  static final int BAD_INPUT = 2;

  private Main() {}

  public static void main(String[] args) {
    VectorModule.load();
    setDefault("java.awt.headless", "true");
    setDefault("java.util.logging.SimpleFormatter.format", "octet: %5$s%n");
    System.exit(run(Terminal.system(), args));
  }

  /** Runs a command line in this process and returns its exit status. */
  public static int run(PrintWriter out, PrintWriter err, String... args) {
    return run(new Terminal(out, err, false), args);
  }

  private static int run(Terminal terminal, String... args) {
    CommandLine line =
        new CommandLine(new RootCommand(terminal))
            .setOut(terminal.out())
            .setErr(terminal.err())
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setUsageHelpWidth(100)
            .setParameterExceptionHandler((misuse, given) -> new Failures(terminal).misuse(misuse))
            .setExecutionStrategy(parsed -> execute(terminal, parsed));
    try {
      return line.execute(args);
    } finally {
      terminal.flush();
    }
  }

  private static int execute(Terminal terminal, ParseResult parsed) {
    try {
      return new CommandLine.RunLast().execute(parsed);
    } catch (CommandLine.ExecutionException e) {
      return new Failures(terminal)
          .failure(Objects.requireNonNullElse(e.getCause(), e), debugging(parsed));
    } catch (OutOfMemoryError | StackOverflowError | LinkageError e) {
      return new Failures(terminal).failure(e, debugging(parsed));
    }
  }

  private static boolean debugging(ParseResult parsed) {
    return parsed.asCommandLineList().stream()
        .anyMatch(line -> line.getParseResult().hasMatchedOption("--debug"));
  }

  private static void setDefault(String property, String value) {
    System.setProperty(property, System.getProperty(property, value));
  }
}
