package dev.octet.internal.data;

import dev.octet.Limits;
import dev.octet.OctetException;
import dev.octet.Tensor;
import dev.octet.TensorInfo;
import dev.octet.internal.Bridge;
import dev.octet.internal.file.FileErrors;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.text.TokenInputs;
import dev.octet.text.Tokenizer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A file with one text a line, each of which is tokenized when it is needed. */
record TextLines(Path file, Tokenizer tokenizer, List<TensorInfo> inputs) {
  /** What the BERT family takes, for a tokenizer that states no length. */
  private static final int USUAL_MAX_TOKENS = 512;

  /** One input's tensor for one text. */
  private record Encoded(TextLines lines, int line, String text, String input)
      implements StoredArray {
    @Override
    public String place() {
      return lines.file() + ", line " + line;
    }

    @Override
    public long[] shape() {
      return new long[] {1, -1};
    }

    @Override
    public NdArray read() {
      return Bridge.array(Objects.requireNonNull(lines.encode(text).get(input)));
    }
  }

  /** Returns an entry for each line that is not blank. */
  static List<Entry> entries(
      Path file, Tokenizer given, List<TensorInfo> inputs, Cutting cutting, Limits limits) {
    List<String> lines = TextFile.read(file, limits).lines().toList();
    Tokenizer tokenizer =
        (given.maxLength().isEmpty() ? given.withMaxLength(USUAL_MAX_TOKENS) : given)
            .withoutPadding();
    // Texts that share a batch, or whose results are to be stacked, need one length. Without a
    // mask, though, padding would make a text's result depend on the longest line.
    TokenInputs tokens = FileErrors.at(file, () -> new TokenInputs(inputs));
    if (tokens.fixed(0) > 1 || (cutting == Cutting.IF_NEEDED && tokens.hasMask())) {
      tokenizer = tokenizer.withPadding(longest(lines, tokenizer));
    }
    List<Entry> entries = new TextLines(file, tokenizer, inputs).entries(lines);
    if (entries.isEmpty()) {
      throw new OctetException(file + ": no samples here; write one text a line");
    }
    return entries;
  }

  private static int longest(List<String> lines, Tokenizer tokenizer) {
    return lines.stream().mapToInt(line -> tokenizer.encode(line).ids().length).max().orElse(0);
  }

  private List<Entry> entries(List<String> lines) {
    Set<String> made = FileErrors.at(file, () -> encode("").keySet());
    List<TensorInfo> fed = inputs.stream().filter(input -> made.contains(input.name())).toList();
    List<Path> files = List.of(file);
    List<Entry> entries = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      int line = i + 1;
      String text = lines.get(i).strip();
      if (!text.isEmpty()) {
        List<Column> columns =
            fed.stream()
                .map(in -> new Column(in, new Encoded(this, line, text, in.name())))
                .toList();
        entries.add(new Entry(text, files, columns, true));
      }
    }
    return entries;
  }

  private Map<String, Tensor> encode(String text) {
    return tokenizer.batch(List.of(text), inputs);
  }
}
