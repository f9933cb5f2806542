package example;

import dev.octet.Model;
import dev.octet.Quantized;
import dev.octet.Quantizer;
import dev.octet.Session;
import dev.octet.Tensor;
import dev.octet.data.DataReader;
import dev.octet.onnx.Onnx;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;

/** Quantizes a model and runs it on one sample. Arguments: MODEL CALIBRATION_DATA OTHER_DATA. */
public final class Quickstart {
  private Quickstart() {}

  public static void main(String[] args) {
    Model model = Onnx.read(Path.of(args[0]));
    DataReader reader = DataReader.defaults();

    Quantized result =
        Quantizer.defaults().quantize(model, reader.samples(model, Path.of(args[1])));
    System.out.println(result.report());
    Path file = Path.of("model.int8.onnx");
    Onnx.write(result.model(), file);

    try (Session session = Session.open(Onnx.read(file))) {
      System.out.println("Kernels: " + session.kernels());
      Map<String, Tensor> sample = reader.samples(model, Path.of(args[2])).iterator().next();
      session
          .run(sample)
          .forEach((name, y) -> System.out.println(name + " " + Arrays.toString(y.toFloatArray())));
    }
  }
}
