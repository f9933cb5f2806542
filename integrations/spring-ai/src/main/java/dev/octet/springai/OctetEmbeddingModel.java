package dev.octet.springai;

import dev.octet.OctetException;
import dev.octet.text.TextEmbedder;
import java.util.List;
import java.util.stream.IntStream;
import org.springframework.ai.chat.metadata.DefaultUsage;
import org.springframework.ai.document.Document;
import org.springframework.ai.document.MetadataMode;
import org.springframework.ai.embedding.Embedding;
import org.springframework.ai.embedding.EmbeddingModel;
import org.springframework.ai.embedding.EmbeddingOptions;
import org.springframework.ai.embedding.EmbeddingRequest;
import org.springframework.ai.embedding.EmbeddingResponse;
import org.springframework.ai.embedding.EmbeddingResponseMetadata;

/** A Spring AI embedding model that runs in this process. One instance serves many threads. */
public final class OctetEmbeddingModel implements EmbeddingModel, AutoCloseable {
  private final TextEmbedder embedder;
  private final MetadataMode metadataMode;

  /** Takes over an embedder, and embeds documents without their metadata. */
  public OctetEmbeddingModel(TextEmbedder embedder) {
    this(embedder, MetadataMode.NONE);
  }

  /** Takes over an embedder, and closes it when it is closed itself. */
  public OctetEmbeddingModel(TextEmbedder embedder, MetadataMode metadataMode) {
    this.embedder = embedder;
    this.metadataMode = metadataMode;
  }

  @Override
  public EmbeddingResponse call(EmbeddingRequest request) {
    EmbeddingOptions options = request.getOptions();
    Integer wanted = options == null ? null : options.getDimensions();
    if (wanted != null && wanted != dimensions()) {
      throw new OctetException(
          "the request asks for %s dimensions, but the model gives %s"
              .formatted(wanted, dimensions()));
    }
    List<String> texts = request.getInstructions();
    List<float[]> vectors = embedder.embed(texts);
    int tokens = texts.stream().mapToInt(embedder.tokenizer()::count).sum();
    return new EmbeddingResponse(
        IntStream.range(0, vectors.size()).mapToObj(i -> new Embedding(vectors.get(i), i)).toList(),
        new EmbeddingResponseMetadata("octet", new DefaultUsage(tokens, 0)));
  }

  @Override
  public float[] embed(Document document) {
    return embedder.embed(getEmbeddingContent(document));
  }

  @Override
  public String getEmbeddingContent(Document document) {
    return document.getFormattedContent(metadataMode);
  }

  @Override
  public int dimensions() {
    return embedder.dimensions();
  }

  @Override
  public void close() {
    embedder.close();
  }
}
