package dev.octet.internal.tensor;

/**
 * Thrown on asking for an extent or a value that only a later stage knows. Shape inference catches
 * it, so an operator can be written for the case where everything is known.
 */
public final class NotYetKnown extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Records no stack trace, since this is routine. */
  public NotYetKnown() {
    super(null, null, false, false);
  }
}
