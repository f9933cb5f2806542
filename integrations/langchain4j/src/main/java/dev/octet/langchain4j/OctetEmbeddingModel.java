package dev.octet.langchain4j;

import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.model.embedding.EmbeddingModel;
import dev.langchain4j.model.output.Response;
import dev.langchain4j.model.output.TokenUsage;
import dev.octet.text.TextEmbedder;
import java.nio.file.Path;
import java.util.List;

/** A LangChain4j embedding model that runs in this process. One instance serves many threads. */
public final class OctetEmbeddingModel implements EmbeddingModel, AutoCloseable {
  private final TextEmbedder embedder;

  /** Opens a folder that holds an ONNX model and its {@code tokenizer.json}. */
  public OctetEmbeddingModel(Path folder) {
    this(TextEmbedder.open(folder));
  }

  /** Takes over an embedder, and closes it when it is closed itself. */
  public OctetEmbeddingModel(TextEmbedder embedder) {
    this.embedder = embedder;
  }

  @Override
  public Response<List<Embedding>> embedAll(List<TextSegment> segments) {
    List<String> texts = segments.stream().map(TextSegment::text).toList();
    int tokens = texts.stream().mapToInt(embedder.tokenizer()::count).sum();
    return Response.from(
        embedder.embed(texts).stream().map(Embedding::from).toList(), new TokenUsage(tokens));
  }

  @Override
  public int dimension() {
    return embedder.dimensions();
  }

  @Override
  public void close() {
    embedder.close();
  }
}
