package dev.octet.internal.cli;

import dev.octet.Model;
import dev.octet.OctetException;
import dev.octet.Tensor;
import dev.octet.data.TensorFiles;
import dev.octet.internal.file.AtomicFile;
import dev.octet.internal.file.FileErrors;
import dev.octet.onnx.Onnx;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The model and the Fashion-MNIST images inside the JAR. */
final class Example {
  private static final int SIDE = 28;
  private static final int PIXELS = SIDE * SIDE;

  private final Model model = Onnx.read(resource("model.onnx"));
  private final String input = model.inputs().get(0).name();
  private final Map<String, Tensor> calibration = archive("calibration.npz");
  private final Map<String, Tensor> evaluation = archive("evaluation.npz");

  Model model() {
    return model;
  }

  List<Map<String, Tensor>> calibration() {
    return samples(calibration);
  }

  List<Map<String, Tensor>> evaluation() {
    return samples(evaluation);
  }

  long[] labels() {
    return Objects.requireNonNull(evaluation.get("labels")).toLongArray();
  }

  /** Writes the files that the commands take, unless that would replace something of the user's. */
  void write(Path folder) {
    Path modelFile = folder.resolve("model.onnx");
    byte[] bytes = resource("model.onnx");
    if (Files.exists(modelFile)
        && !Arrays.equals(bytes, FileErrors.at(modelFile, () -> Files.readAllBytes(modelFile)))) {
      throw new OctetException(
          modelFile + " is another model; choose a new folder for the example");
    }
    AtomicFile.write(modelFile, out -> out.write(bytes));
    AtomicFile.write(folder.resolve("CREDITS.txt"), out -> out.write(resource("CREDITS.txt")));
    TensorFiles.writeNpz(folder.resolve("calibration.npz"), batch(pixels(calibration)));
    TensorFiles.writeNpz(folder.resolve("evaluation.npz"), batch(pixels(evaluation)));
    AtomicFile.writeText(
        folder.resolve("labels.txt"),
        Arrays.stream(labels()).mapToObj(label -> label + "\n").collect(Collectors.joining()));
  }

  private List<Map<String, Tensor>> samples(Map<String, Tensor> archive) {
    float[] pixels = pixels(archive);
    return IntStream.range(0, pixels.length / PIXELS)
        .mapToObj(i -> batch(Arrays.copyOfRange(pixels, i * PIXELS, (i + 1) * PIXELS)))
        .toList();
  }

  private Map<String, Tensor> batch(float[] pixels) {
    return Map.of(input, Tensor.ofFloats(pixels, pixels.length / PIXELS, 1, SIDE, SIDE));
  }

  private static float[] pixels(Map<String, Tensor> archive) {
    float[] pixels = Objects.requireNonNull(archive.get("images")).toFloatArray();
    for (int i = 0; i < pixels.length; i++) {
      pixels[i] /= 255;
    }
    return pixels;
  }

  private static Map<String, Tensor> archive(String name) {
    return FileErrors.at(
        name,
        () -> {
          // Archives are read from files, since a zip's directory is at its end.
          Path copy = Files.createTempFile("octet-", name);
          try {
            return TensorFiles.read(Files.write(copy, resource(name)));
          } finally {
            Files.delete(copy);
          }
        });
  }

  private static byte[] resource(String name) {
    return FileErrors.at(
        name,
        () -> {
          try (InputStream in =
              Objects.requireNonNull(Example.class.getResourceAsStream("demo/" + name))) {
            return in.readAllBytes();
          }
        });
  }
}
