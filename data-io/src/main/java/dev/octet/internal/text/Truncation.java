package dev.octet.internal.text;

import dev.octet.OctetException;
import java.util.Arrays;

/** How texts are cut to a length, which counts special tokens too. */
public record Truncation(int length, Strategy strategy, boolean fromLeft) {
  public static final int UNLIMITED = Integer.MAX_VALUE;

  /** Which text of a pair gives way. */
  public enum Strategy {
    LONGEST_FIRST,
    ONLY_FIRST,
    ONLY_SECOND
  }

  static Truncation of(Json json) {
    return new Truncation(
        json.count("max_length", UNLIMITED),
        Strategy.values()[json.choice("strategy", "LongestFirst", "OnlyFirst", "OnlySecond")],
        json.choice("direction", "Right", "Left") == 1);
  }

  public Truncation to(int other) {
    return new Truncation(other, strategy, fromLeft);
  }

  /** Returns how many tokens of text fit beside a template's own. */
  public int room(Template template) {
    if (length <= template.overhead()) {
      throw new OctetException(
          "a maximum length of %s leaves no room beside %s special tokens"
              .formatted(length, template.overhead()));
    }
    return length - template.overhead();
  }

  public Tokens apply(Template template, int[] text) {
    return template.apply(cut(text, room(template)));
  }

  public Tokens apply(Template template, int[] first, int[] second) {
    int room = room(template);
    if (first.length + second.length <= room) {
      return template.apply(first, second);
    }
    int kept =
        switch (strategy) {
          case LONGEST_FIRST ->
              first.length <= second.length
                  ? Math.min(first.length, room / 2)
                  : room - Math.min(second.length, room / 2);
          case ONLY_FIRST -> room - second.length;
          case ONLY_SECOND -> first.length;
        };
    if (strategy == Strategy.ONLY_FIRST
        ? kept <= 0
        : strategy == Strategy.ONLY_SECOND && kept >= room) {
      throw new OctetException(
          "the text that may not be truncated already fills the maximum length of " + length);
    }
    return template.apply(cut(first, kept), cut(second, room - kept));
  }

  private int[] cut(int[] ids, int most) {
    int kept = Math.min(ids.length, most);
    return fromLeft
        ? Arrays.copyOfRange(ids, ids.length - kept, ids.length)
        : Arrays.copyOf(ids, kept);
  }
}
