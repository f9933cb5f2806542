package dev.octet.internal.cli;

import dev.octet.OctetException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Passes options on to the API by name, so that flags, YAML and Java share one parser. */
final class NamedOptions {
  private NamedOptions() {}

  /** Sets each of a group's options that the user gave. */
  static <T> T apply(CommandSpec group, T start, Setter<T> setter) {
    T result = start;
    for (OptionSpec option : group.options()) {
      Object value = option.getValue();
      if (value != null) {
        try {
          result = setter.set(result, option.longestName().substring(2), value.toString());
        } catch (OctetException e) {
          String message = String.valueOf(e.getMessage());
          throw message.startsWith(option.longestName().substring(2))
              ? new OctetException("--" + message, e)
              : e.at(option.longestName());
        }
      }
    }
    return result;
  }

  /** The API's withOption methods. */
  interface Setter<T> {
    T set(T target, String name, String value);
  }
}
