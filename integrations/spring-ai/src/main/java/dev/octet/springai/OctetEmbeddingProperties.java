package dev.octet.springai;

import dev.octet.Model;
import dev.octet.OctetException;
import dev.octet.SessionOptions;
import dev.octet.onnx.Onnx;
import dev.octet.text.LongTexts;
import dev.octet.text.Pooling;
import dev.octet.text.TextEmbedder;
import dev.octet.text.TextOptions;
import dev.octet.text.Tokenizer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.document.MetadataMode;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.core.io.Resource;

/**
 * The settings under {@code spring.ai.embedding.octet}. Those left out keep the defaults of {@link
 * TextOptions}.
 *
 * @param folder a folder that holds an ONNX model and its {@code tokenizer.json}
 * @param modelFile which of the folder's models to use
 * @param model in place of a folder, a model at a {@code classpath:} or {@code file:} location
 * @param tokenizer the {@code tokenizer.json} that goes with {@code model}
 */
@ConfigurationProperties(OctetEmbeddingProperties.PREFIX)
public record OctetEmbeddingProperties(
    @Nullable String folder,
    @Nullable String modelFile,
    @Nullable Resource model,
    @Nullable Resource tokenizer,
    @Nullable Pooling pooling,
    @Nullable Boolean normalize,
    @Nullable Integer maxLength,
    @Nullable LongTexts longTexts,
    @Nullable Integer batchSize,
    @Nullable Integer threads,
    @DefaultValue("none") MetadataMode metadataMode) {
  static final String PREFIX = "spring.ai.embedding.octet";

  TextEmbedder open() throws IOException {
    if (folder != null && model == null && tokenizer == null) {
      return TextEmbedder.open(Path.of(folder), options());
    }
    if (folder != null || modelFile != null || model == null || tokenizer == null) {
      throw new OctetException(
          "set either %1$s.folder, or both %1$s.model and %1$s.tokenizer".formatted(PREFIX));
    }
    try (InputStream in = tokenizer.getInputStream()) {
      Tokenizer words = Tokenizer.read(in);
      return TextEmbedder.open(read(model), words, options());
    }
  }

  /** A model in a file may have external data beside it, which a stream could not reach. */
  private static Model read(Resource model) throws IOException {
    if (model.isFile()) {
      return Onnx.read(model.getFile().toPath());
    }
    try (InputStream in = model.getInputStream()) {
      return Onnx.read(in);
    }
  }

  private TextOptions options() {
    TextOptions options = TextOptions.defaults();
    options = modelFile == null ? options : options.withModelFile(modelFile);
    options = pooling == null ? options : options.withPooling(pooling);
    options = normalize == null ? options : options.withNormalization(normalize);
    options = maxLength == null ? options : options.withMaxLength(maxLength);
    options = longTexts == null ? options : options.withLongTexts(longTexts);
    options = batchSize == null ? options : options.withBatchSize(batchSize);
    SessionOptions session = SessionOptions.defaults();
    return options.withSessionOptions(threads == null ? session : session.withThreads(threads));
  }
}
