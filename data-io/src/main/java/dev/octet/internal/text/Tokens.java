package dev.octet.internal.text;

import java.util.Arrays;

/** One row of a model's inputs; the mask is 0 on padding and 1 elsewhere. */
public record Tokens(int[] ids, int[] types, int[] mask) {
  static Tokens unpadded(int[] ids, int[] types) {
    int[] mask = new int[ids.length];
    Arrays.fill(mask, 1);
    return new Tokens(ids, types, mask);
  }

  public int length() {
    return ids.length;
  }
}
