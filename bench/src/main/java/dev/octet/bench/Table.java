package dev.octet.bench;

import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** A Markdown table that is printed row by row, as the measurements arrive. */
final class Table {
  private static final int NARROWEST = 16;

  private final PrintWriter out;
  private final List<String> headings;

  Table(PrintWriter out, String title, String... headings) {
    this.out = out;
    this.headings = List.of(headings);
    out.printf("%n### %s%n%n", title);
    row((Object[]) headings);
    row(
        IntStream.range(0, headings.length)
            .mapToObj(column -> "-".repeat(width(column)))
            .toArray());
  }

  private int width(int column) {
    return Math.max(NARROWEST, headings.get(column).length());
  }

  /** Prints a row; numbers get two decimals, and missing cells stay empty. */
  void row(Object... cells) {
    for (int column = 0; column < headings.size(); column++) {
      Object cell = column < cells.length ? cells[column] : "";
      String text =
          cell instanceof Double number
              ? String.format(Locale.ROOT, "%.2f", number)
              : cell.toString();
      out.print("| " + text + " ".repeat(Math.max(0, width(column) - text.length()) + 1));
    }
    out.println("|");
    out.flush();
  }
}
