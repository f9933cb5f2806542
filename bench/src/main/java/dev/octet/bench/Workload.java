package dev.octet.bench;

import dev.octet.OctetException;
import dev.octet.Tensor;
import dev.octet.data.TensorFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;

/** A model, its float32 and int8 files, and the real inputs on which both are timed. */
enum Workload {
  RESNET50("resnet50", "resnet50", "resnet50-qdq-u8s8", "1x224"),
  MOBILENETV2("mobilenetv2", "mobilenetv2", "mobilenetv2-qdq-u8s8", "1x224"),
  MINILM_16("minilm-16", "minilm", "minilm-int8", "1x16"),
  MINILM_128("minilm-128", "minilm", "minilm-int8", "1x128"),
  BERT_128("bert-128", "bert-base", "bert-base-int8", "1x128");

  /** Which of the two files. */
  enum Precision {
    FLOAT32,
    INT8;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final String label;
  private final String floatFolder;
  private final String int8Folder;
  private final String sample;

  Workload(String label, String floatFolder, String int8Folder, String sample) {
    this.label = label;
    this.floatFolder = floatFolder;
    this.int8Folder = int8Folder;
    this.sample = sample;
  }

  Path model(Path models, Precision precision) {
    Path file =
        models
            .resolve(precision == Precision.INT8 ? int8Folder : floatFolder)
            .resolve("model.onnx");
    if (!Files.isRegularFile(file)) {
      throw new OctetException(
          file
              + " is missing; export the models as docs/performance.md describes, or pass --folder");
    }
    return file;
  }

  Map<String, Tensor> inputs(Path models) {
    return TensorFiles.read(models.resolve(floatFolder).resolve("inputs").resolve(sample + ".npz"));
  }

  /** Short sentences are reported, but the means are over the four full-sized workloads. */
  boolean countsInMeans() {
    return this != MINILM_16;
  }

  @Override
  public String toString() {
    return label;
  }
}
