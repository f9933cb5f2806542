package dev.octet.langchain4j;

import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.model.output.Response;
import dev.langchain4j.model.output.TokenUsage;
import dev.langchain4j.model.scoring.ScoringModel;
import dev.octet.text.CrossEncoder;
import dev.octet.text.Tokenizer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A LangChain4j scoring model that runs a cross-encoder in this process. Scores are logits, so
 * higher is better. One instance serves many threads.
 */
public final class OctetScoringModel implements ScoringModel, AutoCloseable {
  private final CrossEncoder encoder;

  /** Opens a folder that holds an ONNX model and its {@code tokenizer.json}. */
  public OctetScoringModel(Path folder) {
    this(CrossEncoder.open(folder));
  }

  /** Takes over a cross-encoder, and closes it when it is closed itself. */
  public OctetScoringModel(CrossEncoder encoder) {
    this.encoder = encoder;
  }

  @Override
  public Response<List<Double>> scoreAll(List<TextSegment> segments, String query) {
    List<String> passages = segments.stream().map(TextSegment::text).toList();
    float[] scores = encoder.score(query, passages);
    Tokenizer tokenizer = encoder.tokenizer();
    int tokens =
        passages.size() * tokenizer.count(query)
            + passages.stream().mapToInt(tokenizer::count).sum();
    return Response.from(
        IntStream.range(0, scores.length).mapToObj(i -> (double) scores[i]).toList(),
        new TokenUsage(tokens));
  }

  @Override
  public void close() {
    encoder.close();
  }
}
