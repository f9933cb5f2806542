package dev.octet.internal.data;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A labels file whose headings say which columns matter.
 *
 * @param firstRow the index of the line after the headings
 * @param nameColumn -1 if the rows go by their order
 */
record LabelTable(int firstRow, char separator, int labelColumn, int nameColumn) {
  private static final Pattern LABEL =
      Pattern.compile("(?i)\"?(label|class|target)([ _]?(id|index))?\"?");
  private static final Pattern NAME =
      Pattern.compile("(?i)\"?(file|name|path|image|img|text|sentence).*");
  private static final int MOST_TITLE_LINES = 5;

  /** Finds headings that make the label anything but the second of two columns. */
  static Optional<LabelTable> in(List<String> lines) {
    for (int i = 0; i < Math.min(lines.size(), MOST_TITLE_LINES); i++) {
      for (char separator : new char[] {'\t', ';', ',', '|'}) {
        List<String> headings = fields(lines.get(i), separator);
        int label = indexOf(headings, LABEL);
        if (label >= 0 && (headings.size() > 2 || label < headings.size() - 1)) {
          return Optional.of(new LabelTable(i + 1, separator, label, indexOf(headings, NAME)));
        }
      }
    }
    return Optional.empty();
  }

  String label(String line) {
    return field(line, labelColumn);
  }

  String name(String line) {
    return field(line, nameColumn);
  }

  private String field(String line, int column) {
    List<String> fields = fields(line, separator);
    return column >= 0 && column < fields.size() ? fields.get(column) : "";
  }

  private static int indexOf(List<String> headings, Pattern wanted) {
    return IntStream.range(0, headings.size())
        .filter(i -> wanted.matcher(headings.get(i)).matches())
        .findFirst()
        .orElse(-1);
  }

  /** Files with tabs are written without quoting, so there a quote is part of the text. */
  private static List<String> fields(String line, char separator) {
    List<String> fields = new ArrayList<>();
    boolean quoted = false;
    int start = 0;
    for (int i = 0; i < line.length(); i++) {
      quoted ^= line.charAt(i) == '"' && separator != '\t';
      if (line.charAt(i) == separator && !quoted) {
        fields.add(line.substring(start, i).strip());
        start = i + 1;
      }
    }
    fields.add(line.substring(start).strip());
    return fields;
  }
}
