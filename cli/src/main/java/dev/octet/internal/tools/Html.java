package dev.octet.internal.tools;

import dev.octet.internal.cli.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;

/** Builds markup from constant templates, so that no value can be anything but text. */
public final class Html {
  private final StringBuilder markup = new StringBuilder();

  /** Appends a format string whose arguments are escaped unless they are numbers or markup. */
  public Html add(String template, Object... values) {
    Object[] safe =
        Arrays.stream(values)
            .map(
                value ->
                    value instanceof Number || value instanceof Html
                        ? value
                        : escape(value.toString()))
            .toArray();
    markup.append(Text.format(template, safe)).append('\n');
    return this;
  }

  /** Returns one of this package's resources as markup. */
  public static Html resource(String name) {
    try (InputStream in = Objects.requireNonNull(Html.class.getResourceAsStream(name))) {
      Html html = new Html();
      html.markup.append(new String(in.readAllBytes(), StandardCharsets.UTF_8));
      return html;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String escape(String text) {
    return Text.harmless(text)
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replace("'", "&#39;");
  }

  @Override
  public String toString() {
    return markup.toString();
  }
}
