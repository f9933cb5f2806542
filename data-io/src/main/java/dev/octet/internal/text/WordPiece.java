package dev.octet.internal.text;

import dev.octet.OctetException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;

/** Splits normalized text at spaces and punctuation, then each word into its longest pieces. */
record WordPiece(Map<String, Integer> vocabulary, int unknown, String prefix, int longestWord) {
  static WordPiece of(Json model) {
    Json entries = model.get("vocab");
    Map<String, Integer> vocabulary = new HashMap<>();
    for (String piece : entries.keys()) {
      vocabulary.put(piece, entries.get(piece).asCount());
    }
    String token = model.text("unk_token", "[UNK]");
    Integer unknown = vocabulary.get(token);
    if (unknown == null) {
      throw new OctetException("the unk_token '" + token + "' is not in the vocabulary");
    }
    return new WordPiece(
        vocabulary,
        unknown,
        model.text("continuing_subword_prefix", "##"),
        model.count("max_input_chars_per_word", 100));
  }

  void encode(String text, IntConsumer ids) {
    int wordStart = 0;
    for (int at = 0; at < text.length(); ) {
      int code = text.codePointAt(at);
      int next = at + Character.charCount(code);
      boolean punctuation = Unicode.PUNCTUATION.get(code);
      if (punctuation || Unicode.WHITESPACE.get(code)) {
        encodeWord(text.substring(wordStart, at), ids);
        if (punctuation) {
          encodeWord(text.substring(at, next), ids);
        }
        wordStart = next;
      }
      at = next;
    }
    encodeWord(text.substring(wordStart), ids);
  }

  private void encodeWord(String word, IntConsumer ids) {
    boolean tooLong = word.codePointCount(0, word.length()) > longestWord;
    (tooLong ? List.of(unknown) : pieces(word)).forEach(ids::accept);
  }

  /** A word with any part that has no piece is unknown as a whole. */
  private List<Integer> pieces(String word) {
    List<Integer> pieces = new ArrayList<>();
    int start = 0;
    int end = word.length();
    while (start < end) {
      Integer id = vocabulary.get((start > 0 ? prefix : "") + word.substring(start, end));
      if (id == null) {
        end = word.offsetByCodePoints(end, -1);
      } else {
        pieces.add(id);
        start = end;
        end = word.length();
      }
    }
    return start == word.length() ? pieces : List.of(unknown);
  }
}
