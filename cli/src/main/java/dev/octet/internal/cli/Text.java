package dev.octet.internal.cli;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** How names and numbers are shown to people. */
public final class Text {
  /** Control characters, those that reorder or hide text, line breaks and halves of characters. */
  private static final Pattern HARMFUL = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}\\p{Cs}]");

  private Text() {}

  /** Spells out, as Java would, each character that a terminal would obey rather than show. */
  public static String harmless(String text) {
    return HARMFUL
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(escaped(found.group())));
  }

  static String escaped(String text) {
    return text.chars().mapToObj(unit -> format("\\u%04x", unit)).collect(Collectors.joining());
  }

  /** Formats with a decimal point whatever the user's locale. */
  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
  public static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }

  public static String bytes(long count) {
    if (count < 1000) {
      return count + " B";
    }
    return count < 1e6 ? format("%.1f kB", count / 1e3) : format("%.1f MB", count / 1e6);
  }

  public static String percent(double fraction) {
    return format("%.1f%%", 100 * fraction);
  }

  public static String decibels(double value) {
    if (Double.isInfinite(value)) {
      return value > 0 ? "exact" : "unusable";
    }
    return format("%.1f dB", value);
  }

  public static String milliseconds(double value) {
    return format(value < 1 ? "%.3f ms" : value < 100 ? "%.2f ms" : "%.0f ms", value);
  }

  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
