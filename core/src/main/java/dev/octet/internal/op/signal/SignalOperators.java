package dev.octet.internal.op.signal;

import dev.octet.internal.op.Definition;
import java.util.List;

/** Fourier transforms, windows and linear algebra. */
public final class SignalOperators {
  private SignalOperators() {}

  public static List<Definition> definitions() {
    return List.of();
  }
}
