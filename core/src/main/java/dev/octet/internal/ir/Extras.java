package dev.octet.internal.ir;

/**
 * The fields of a file's message that the IR does not model, such as documentation, in the reader's
 * own encoding. They ride along so that writing a model that was read loses nothing.
 */
public record Extras(byte[] bytes) {
  public static final Extras NONE = new Extras(new byte[0]);
}
