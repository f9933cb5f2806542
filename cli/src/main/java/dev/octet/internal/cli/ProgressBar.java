package dev.octet.internal.cli;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.LongSupplier;

/** Shows long work: redrawn in place on a terminal, and as an occasional line in a log. */
final class ProgressBar {
  private static final int CELLS = 20;
  private static final int LONGEST_STAGE = 32;
  private static final long REDRAW_NANOS = Duration.ofMillis(100).toNanos();
  private static final long QUIET_NANOS = Duration.ofSeconds(3).toNanos();
  private static final long LOG_NANOS = Duration.ofSeconds(5).toNanos();

  private final PrintWriter stream;
  private final boolean interactive;
  private final LongSupplier clock;
  private long due;
  private boolean started;
  private int drawn;

  ProgressBar(PrintWriter stream, boolean interactive, LongSupplier clock) {
    this.stream = stream;
    this.interactive = interactive;
    this.clock = clock;
  }

  /** Reports work done; a negative total is unknown. */
  synchronized void update(String stage, long done, long total) {
    long now = clock.getAsLong();
    if (!started) {
      started = true;
      due = now + (interactive ? 0 : QUIET_NANOS);
    }
    if (now - due < 0 || (done == total && !interactive)) {
      return;
    }
    due = now + (interactive ? REDRAW_NANOS : LOG_NANOS);
    String line = render(Text.harmless(stage), done, total);
    if (interactive) {
      stream.print("\r" + line + " ".repeat(Math.max(drawn - line.length(), 0)));
      drawn = line.length();
    } else {
      stream.println(line);
    }
    stream.flush();
  }

  private static String render(String stage, long done, long total) {
    String label = stage.substring(0, Math.min(stage.length(), LONGEST_STAGE));
    if (total <= 0) {
      return label + " " + done;
    }
    int filled = (int) (CELLS * Math.min(done, total) / total);
    return label
        + " ["
        + "#".repeat(filled)
        + "-".repeat(CELLS - filled)
        + "] "
        + done
        + "/"
        + total;
  }

  /** Makes room for a line of text. */
  synchronized void clear() {
    if (drawn > 0) {
      stream.print("\r" + " ".repeat(drawn) + "\r");
      stream.flush();
      drawn = 0;
    }
  }
}
