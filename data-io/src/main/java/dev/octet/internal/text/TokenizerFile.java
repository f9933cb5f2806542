package dev.octet.internal.text;

/** Everything that a {@code tokenizer.json} says about encoding. */
public record TokenizerFile(
    Pipeline pipeline, Template single, Template pair, Truncation truncation, Padding padding) {
  public static TokenizerFile of(Json file) {
    Pipeline pipeline = new Pipeline(file);
    return new TokenizerFile(
        pipeline,
        Template.of(file.get("post_processor"), 1),
        Template.of(file.get("post_processor"), 2),
        Truncation.of(file.get("truncation")),
        Padding.of(file.get("padding"), pipeline.paddingId()));
  }

  public TokenizerFile with(Truncation other) {
    return new TokenizerFile(pipeline, single, pair, other, padding);
  }

  public TokenizerFile with(Padding other) {
    return new TokenizerFile(pipeline, single, pair, truncation, other);
  }
}
