package dev.octet.text;

import dev.octet.internal.text.Tokens;
import java.util.Arrays;

/** The tokens of one text or pair, with special tokens and padding. Getters return copies. */
public final class Encoding {
  private final Tokens tokens;

  Encoding(Tokens tokens) {
    this.tokens = tokens;
  }

  /** Returns the token ids: a model's {@code input_ids}. */
  public int[] ids() {
    return tokens.ids().clone();
  }

  /** Returns which text of a pair each token belongs to: a model's {@code token_type_ids}. */
  public int[] typeIds() {
    return tokens.types().clone();
  }

  /** Returns 0 for padding and 1 for other tokens: a model's {@code attention_mask}. */
  public int[] attentionMask() {
    return tokens.mask().clone();
  }

  /** Returns the number of tokens. */
  public int length() {
    return tokens.length();
  }

  /** Returns the ids as a list. */
  @Override
  public String toString() {
    return Arrays.toString(tokens.ids());
  }
}
