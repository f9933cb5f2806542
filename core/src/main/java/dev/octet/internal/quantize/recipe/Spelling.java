package dev.octet.internal.quantize.recipe;

import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** The spelling of options, and help with misspelled names. */
public final class Spelling {
  private Spelling() {}

  public static String of(Enum<?> constant) {
    return canonical(constant.name());
  }

  public static String canonical(String text) {
    return text.strip().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Returns the end of a message that suggests the nearest name, or nothing if there is none. */
  public static String hint(String wrong, Collection<String> names) {
    String typed = canonical(wrong);
    return names.stream()
        .map(name -> Map.entry(name, distance(typed, canonical(name))))
        .min(Map.Entry.comparingByValue())
        .map(nearest -> "; did you mean '" + nearest.getKey() + "'?")
        .orElse("");
  }

  /** Counts the insertions, deletions and replacements that turn one text into the other. */
  private static int distance(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0];
      row[0] = i + 1;
      for (int j = 1; j < row.length; j++) {
        int replaced = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
