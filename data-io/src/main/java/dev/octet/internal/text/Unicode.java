package dev.octet.internal.text;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Characters as Hugging Face's tokenizers classify them. The JDK's own tables follow another
 * Unicode version in each release, which would change token ids with the JDK.
 */
final class Unicode {
  private static final Properties TABLES = load();

  static final BitSet CONTROL = set("control");
  static final BitSet WHITESPACE = set("whitespace");
  static final BitSet PUNCTUATION = set("punctuation");
  static final BitSet IDEOGRAPH = set("ideograph");
  static final BitSet ACCENT = set("accent");
  static final BitSet WORD = set("word");

  /** What canonical decomposition splits or reorders; Unicode never changes how it does so. */
  static final BitSet DECOMPOSING = set("decomposing");

  private static final Map<Integer, String> LOWER_CASES =
      entries("lowercase", ">")
          .collect(
              Collectors.toUnmodifiableMap(
                  codes -> codes[0], codes -> new String(codes, 1, codes.length - 1)));

  private Unicode() {}

  static void appendLowerCase(StringBuilder text, int code) {
    String lower = LOWER_CASES.get(code);
    if (lower == null) {
      text.appendCodePoint(code);
    } else {
      text.append(lower);
    }
  }

  private static Properties load() {
    Properties tables = new Properties();
    try (InputStream in = Unicode.class.getResourceAsStream("unicode.properties")) {
      tables.load(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return tables;
  }

  private static BitSet set(String name) {
    BitSet set = new BitSet();
    entries(name, "-").forEach(range -> set.set(range[0], range[range.length - 1] + 1));
    return set;
  }

  private static Stream<int[]> entries(String name, String separator) {
    return Arrays.stream(TABLES.getProperty(name).split(" "))
        .map(entry -> Arrays.stream(entry.split(separator)))
        .map(codes -> codes.mapToInt(code -> Integer.parseInt(code, 16)).toArray());
  }
}
