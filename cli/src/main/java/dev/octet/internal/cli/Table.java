package dev.octet.internal.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Rows of text in aligned columns. */
final class Table {
  /** One very long name should not push every other row's columns off the screen. */
  private static final int WIDEST = 56;

  private final List<List<String>> rows = new ArrayList<>();
  private final int headings;

  Table(String... heading) {
    headings = heading.length == 0 ? 0 : 1;
    if (headings > 0) {
      rows.add(List.of(heading));
    }
  }

  Table add(Object... cells) {
    rows.add(Arrays.stream(cells).map(cell -> Text.harmless(cell.toString())).toList());
    return this;
  }

  boolean isEmpty() {
    return rows.size() == headings;
  }

  List<String> lines() {
    Map<Integer, Integer> widths = new HashMap<>();
    for (List<String> row : rows) {
      for (int column = 0; column < row.size(); column++) {
        widths.merge(column, Math.min(row.get(column).length(), WIDEST), Math::max);
      }
    }
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < row.size(); column++) {
        String cell = row.get(column);
        line.append(cell)
            .append(" ".repeat(Math.max(widths.getOrDefault(column, 0) - cell.length(), 0) + 2));
      }
      lines.add(line.toString().stripTrailing());
    }
    return lines;
  }
}
