package dev.octet.internal.cli;

import dev.octet.OctetException;
import dev.octet.internal.quantize.recipe.Spelling;
import dev.octet.internal.tensor.Budget;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever went wrong into a line or two and an exit status. */
record Failures(Terminal terminal) {
  int misuse(ParameterException misuse) {
    CommandSpec command = misuse.getCommandLine().getCommandSpec();
    String hint = "See '" + command.qualifiedName() + " --help'.";
    String problem = String.valueOf(misuse.getMessage());
    if (misuse instanceof UnmatchedArgumentException unmatched
        && !unmatched.getUnmatched().isEmpty()) {
      String typed = unmatched.getUnmatched().get(0);
      boolean option = typed.startsWith("-");
      String kind =
          option
              ? "unknown option"
              : command.parent() == null ? "unknown command" : "unexpected argument";
      problem = kind + " '" + typed + "'";
      Set<String> names =
          new TreeSet<>(option ? command.optionsMap().keySet() : command.subcommands().keySet());
      if (option) {
        names.addAll(command.negatedOptionsMap().keySet());
      }
      problem +=
          names.isEmpty()
              ? "; to give an option several values, repeat it"
              : Spelling.hint(typed.replaceFirst("=.*", ""), names);
    }
    terminal.message("octet: " + problem);
    terminal.message(hint);
    return Main.BAD_INPUT;
  }

  int failure(Throwable failure, boolean debug) {
    List<String> lines = explain(failure).lines().toList();
    terminal.message("octet: " + String.join(" ", lines));
    if (failure instanceof OctetException
        && String.valueOf(failure.getMessage()).contains("if you trust")) {
      terminal.message("A limit is raised with --limit NAME=VALUE.");
    }
    if (debug) {
      printTrace(failure);
    }
    return failure instanceof OctetException known && known.kind() == OctetException.Kind.ACCURACY
        ? Main.NOT_MET
        : Main.BAD_INPUT;
  }

  private static String explain(Throwable failure) {
    if (failure instanceof OctetException) {
      return String.valueOf(failure.getMessage());
    }
    if (failure instanceof OutOfMemoryError) {
      return "out of memory: the work is " + Budget.heapTooSmall(0).getMessage() + " or more";
    }
    if (failure instanceof IOException || failure instanceof UncheckedIOException) {
      return "a file could not be read or written: " + failure.getMessage();
    }
    return "internal error, " + failure + "; please report it with the output of --debug";
  }

  private void printTrace(Throwable failure) {
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    trace.toString().lines().forEach(line -> terminal.message(line.replace("\t", "    ")));
  }
}
