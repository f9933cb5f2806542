package dev.octet.internal.text;

import dev.octet.OctetException;
import dev.octet.internal.file.FileErrors;
import dev.octet.text.Pooling;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A model's folder as Hugging Face's hub and sentence-transformers lay it out. */
public record ModelFolder(Path path) {
  private static final Map<String, Pooling> POOLINGS =
      Map.of(
          "pooling_mode_mean_tokens", Pooling.MEAN,
          "pooling_mode_cls_token", Pooling.CLS,
          "pooling_mode_max_tokens", Pooling.MAX,
          "pooling_mode_lasttoken", Pooling.LAST);

  public ModelFolder {
    if (!Files.isDirectory(path)) {
      throw new OctetException(path + ": not a folder; name one with a model and tokenizer.json");
    }
  }

  /** Returns {@code model.onnx} or the only model, here or else in {@code onnx}. */
  public Path modelFile() {
    List<Path> found = models(path);
    List<Path> models = found.isEmpty() ? models(path.resolve("onnx")) : found;
    if (models.isEmpty()) {
      throw new OctetException(path + ": holds no .onnx file; export the model to ONNX first");
    }
    return models.stream()
        .filter(model -> models.size() == 1 || model.endsWith("model.onnx"))
        .findFirst()
        .orElseThrow(
            () ->
                new OctetException(
                    "%s: holds several models, %s; choose the model file in the options"
                        .formatted(path, models.stream().map(path::relativize).toList())));
  }

  private static List<Path> models(Path folder) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    return FileErrors.at(
        folder,
        () -> {
          try (Stream<Path> files = Files.list(folder)) {
            return files
                .filter(file -> file.getFileName().toString().matches("(?i)[^.].*\\.onnx"))
                .sorted()
                .toList();
          }
        });
  }

  /** Returns the length that sentence-transformers would truncate to, or zero if it is not said. */
  public int maxLength() {
    return read("sentence_bert_config.json", json -> json.count("max_seq_length", 0)).orElse(0);
  }

  /** Returns how many positions the model has embeddings for, if the folder says. */
  public Optional<Integer> positions() {
    return read("config.json", json -> json.count("max_position_embeddings", 0)).filter(n -> n > 0);
  }

  public Optional<Pooling> pooling() {
    return read("1_Pooling/config.json", ModelFolder::pooling);
  }

  private static Pooling pooling(Json json) {
    if (json.get("pooling_mode").isPresent()) {
      return Pooling.values()[json.choice("pooling_mode", "mean", "cls", "max", "lasttoken")];
    }
    List<String> modes =
        json.keys().stream()
            .filter(key -> key.startsWith("pooling_mode_") && json.flag(key, false))
            .toList();
    Pooling pooling = modes.size() == 1 ? POOLINGS.get(modes.get(0)) : null;
    if (pooling == null) {
      throw new OctetException(
          OctetException.Kind.UNSUPPORTED,
          "the pooling " + modes + " is not supported; choose one in the options");
    }
    return pooling;
  }

  /** Refuses layers after the pooling, such as Dense, whose weights are not in the ONNX file. */
  public void refuseExtraLayers() {
    read(
        "modules.json",
        json -> {
          for (Json module : json.items()) {
            String type = module.get("type").asText();
            if (!type.matches(".*\\b(Transformer|Pooling|Normalize)")) {
              throw new OctetException(
                  OctetException.Kind.UNSUPPORTED,
                  type + " is not in the ONNX file; export it with a sentence_embedding output");
            }
          }
          return json;
        });
  }

  private <T> Optional<T> read(String name, Function<Json, T> interpretation) {
    Path file = path.resolve(name);
    return Files.exists(file) ? Optional.of(Json.read(file, interpretation)) : Optional.empty();
  }
}
