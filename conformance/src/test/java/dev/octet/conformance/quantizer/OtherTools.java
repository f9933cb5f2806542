package dev.octet.conformance.quantizer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import ai.onnxruntime.OrtSession.SessionOptions.OptLevel;
import dev.octet.Model;
import dev.octet.Session;
import dev.octet.SessionOptions;
import dev.octet.Tensor;
import dev.octet.TensorInfo;
import dev.octet.conformance.Oracle;
import dev.octet.conformance.Profile;
import dev.octet.internal.conformance.oracle.NativeSession;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Hands written models to ONNX Runtime and to onnx.checker. */
final class OtherTools {
  private static final String CHECKER =
      """
      import onnx, pathlib, sys
      for path in sorted(pathlib.Path(sys.argv[1]).glob("*.onnx")):
          try:
              onnx.checker.check_model(path, full_check=True)
          except Exception as error:
              print(path.name, error)
      """;

  private OtherTools() {}

  static NativeSession open(Model model) {
    return NativeSession.open(NativeSession.Source.of(model), OptLevel.ALL_OPT, List.of(), null);
  }

  /**
   * Runs a model in ONNX Runtime at its default level, on real values even if it takes integers.
   */
  static Map<String, Tensor> run(Model model, Map<String, Tensor> sample) {
    try (NativeSession session = open(model)) {
      return onRealValues(session::run, model, sample);
    }
  }

  static Map<String, Tensor> runInOracle(Model model, Map<String, Tensor> sample) {
    try (Oracle oracle = Oracle.open(model, Profile.FUSED)) {
      return onRealValues(oracle::run, model, sample);
    }
  }

  static Map<String, Tensor> runInOctet(Model model, Map<String, Tensor> sample) {
    try (Session session = Session.open(model, SessionOptions.defaults().withThreads(1))) {
      return onRealValues(session::run, model, sample);
    }
  }

  private static Map<String, Tensor> onRealValues(
      UnaryOperator<Map<String, Tensor>> engine, Model model, Map<String, Tensor> sample) {
    return convert(
        engine.apply(convert(sample, model.inputs(), TensorInfo::quantize)),
        model.outputs(),
        TensorInfo::dequantize);
  }

  private static Map<String, Tensor> convert(
      Map<String, Tensor> tensors,
      List<TensorInfo> declared,
      BiFunction<TensorInfo, Tensor, Tensor> conversion) {
    Map<String, Tensor> converted = new HashMap<>(tensors);
    declared.stream()
        .filter(TensorInfo::isQuantized)
        .forEach(
            info ->
                converted.computeIfPresent(
                    info.name(), (name, tensor) -> conversion.apply(info, tensor)));
    return converted;
  }

  /** Returns the lowest ratio of signal to noise among the outputs, in decibels. */
  static double decibels(Map<String, Tensor> expected, Map<String, Tensor> actual) {
    double worst = Double.POSITIVE_INFINITY;
    for (Map.Entry<String, Tensor> output : expected.entrySet()) {
      double[] wanted = output.getValue().toDoubleArray();
      double[] got = Objects.requireNonNull(actual.get(output.getKey())).toDoubleArray();
      assertThat(got).hasSameSizeAs(wanted);
      double noise =
          IntStream.range(0, got.length).mapToDouble(i -> Math.pow(got[i] - wanted[i], 2)).sum();
      if (noise != 0) {
        worst =
            Math.min(worst, 10 * Math.log10(Arrays.stream(wanted).map(x -> x * x).sum() / noise));
      }
    }
    return worst;
  }

  /** Runs onnx.checker on a folder of models, with the Python that OCTET_PYTHON names. */
  static void assertPassChecker(Path folder) throws IOException, InterruptedException {
    String python = System.getenv("OCTET_PYTHON");
    if (python == null) {
      System.err.println("SKIPPED onnx.checker: OCTET_PYTHON is not set");
      abort("OCTET_PYTHON is not set");
      return;
    }
    Process process =
        new ProcessBuilder(python, "-c", CHECKER, folder.toString())
            .redirectErrorStream(true)
            .start();
    assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
        .isEmpty();
    assertThat(process.waitFor()).isZero();
  }
}
