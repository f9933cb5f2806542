package dev.octet.internal.cli;

import java.util.Iterator;
import java.util.List;

/** The values that the shell offers for an option. */
abstract class Choices implements Iterable<String> {
  private final List<String> values;

  Choices(String... values) {
    this.values = List.of(values);
  }

  @Override
  public Iterator<String> iterator() {
    return values.iterator();
  }
}
