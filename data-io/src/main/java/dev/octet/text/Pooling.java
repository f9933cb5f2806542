package dev.octet.text;

/** How the vectors of a text's tokens become one. Padding never takes part. */
public enum Pooling {
  /** The mean of all tokens. */
  MEAN,
  /** The first token, which is {@code [CLS]} in BERT. */
  CLS,
  /** The largest value of each component. */
  MAX,
  /** The last token. */
  LAST
}
