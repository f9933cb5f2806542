package dev.octet.text;

/** What happens to a text with more tokens than the model takes. */
public enum LongTexts {
  /**
   * It is cut into windows of equal length. An embedding is the mean of theirs, and a score is the
   * best of theirs.
   */
  SPLIT,
  /** The excess is dropped, as sentence-transformers does. */
  TRUNCATE,
  /** It is an error. */
  REFUSE
}
