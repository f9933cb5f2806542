package dev.octet.internal.cli;

import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.Charset;

/** The two streams. Whatever is printed through here cannot move the cursor or forge a line. */
final class Terminal {
  private final PrintWriter out;
  private final PrintWriter err;
  private final ProgressBar progress;

  Terminal(PrintWriter out, PrintWriter err, boolean interactive) {
    this.out = out;
    this.err = err;
    progress = new ProgressBar(err, interactive, System::nanoTime);
  }

  static Terminal system() {
    Charset charset = Charset.defaultCharset();
    return new Terminal(
        new PrintWriter(new OutputStreamWriter(System.out, charset)),
        new PrintWriter(new OutputStreamWriter(System.err, charset)),
        isInteractive());
  }

  @SuppressWarnings("SystemConsoleNull") // Only JDK 22 to 24 give a console without a terminal.
  private static boolean isInteractive() {
    int version = Runtime.version().feature();
    return (version < 22 || version > 24)
        && System.console() != null
        && !"dumb".equals(System.getenv("TERM"));
  }

  PrintWriter out() {
    return out;
  }

  PrintWriter err() {
    return err;
  }

  ProgressBar progress() {
    return progress;
  }

  /** Prints one line of results. */
  void result(String line) {
    print(out, line);
  }

  /** Prints a heading after a blank line, and the table under it, unless that is empty. */
  void section(String heading, Table table) {
    if (!table.isEmpty()) {
      result("");
      result(heading);
      table.lines().forEach(line -> result("  " + line));
    }
  }

  /** Prints one line on standard error. */
  void message(String line) {
    print(err, line);
  }

  private void print(PrintWriter stream, String line) {
    progress.clear();
    stream.println(Text.harmless(line));
    stream.flush();
  }

  void flush() {
    progress.clear();
    out.flush();
    err.flush();
  }
}
