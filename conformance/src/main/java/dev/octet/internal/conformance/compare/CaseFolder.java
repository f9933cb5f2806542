package dev.octet.internal.conformance.compare;

import dev.octet.Model;
import dev.octet.OctetException;
import dev.octet.Tensor;
import dev.octet.TensorInfo;
import dev.octet.conformance.Case;
import dev.octet.onnx.Onnx;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Cases on disk, in the layout of ONNX's test data. */
public final class CaseFolder {
  private static final String MODEL = "model.onnx";
  private static final String DATA = "test_data_set_0";

  private CaseFolder() {}

  public static void write(Path folder, Case sample, Map<String, Tensor> outputs) {
    Path data = folder.resolve(DATA);
    try {
      Files.createDirectories(data);
      // Tensors left by an earlier case of the same name would be read as this one's.
      try (DirectoryStream<Path> stale = Files.newDirectoryStream(data, "{input,output}_*.pb")) {
        for (Path file : stale) {
          Files.delete(file);
        }
      }
    } catch (IOException e) {
      throw new OctetException("cannot write to " + data + ": " + e, e);
    }
    Onnx.write(sample.model(), folder.resolve(MODEL));
    write(data, "input", sample.model().inputs(), sample.inputs());
    write(data, "output", sample.model().outputs(), outputs);
  }

  private static void write(
      Path data, String role, List<TensorInfo> order, Map<String, Tensor> values) {
    int number = 0;
    for (TensorInfo declared : order) {
      Tensor value = values.get(declared.name());
      if (value != null) {
        Onnx.writeTensor(declared.name(), value, data.resolve(role + "_" + number++ + ".pb"));
      }
    }
  }

  /** Reads the model and the inputs that have no default. */
  public static Case read(Path folder) {
    Model model = Onnx.read(folder.resolve(MODEL));
    Map<String, Tensor> inputs = new LinkedHashMap<>();
    for (TensorInfo input : model.inputs()) {
      if (!input.isOptional()) {
        Path file = folder.resolve(DATA).resolve("input_" + inputs.size() + ".pb");
        inputs.put(input.name(), Onnx.readTensor(file));
      }
    }
    return Case.of(String.valueOf(folder.getFileName()), model, inputs);
  }
}
