package dev.octet.internal.conformance.oracle;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.OrtSession.SessionOptions.OptLevel;
import dev.octet.Model;
import dev.octet.OctetException;
import dev.octet.Tensor;
import dev.octet.onnx.Onnx;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An ONNX Runtime session on one thread, speaking Octet's tensors and exceptions. */
public final class NativeSession implements AutoCloseable {
  private static final OrtEnvironment ENVIRONMENT = environment();

  private final OrtSession session;

  /** Where ONNX Runtime gets a model from. */
  public interface Source {
    OrtSession open(OrtSession.SessionOptions options) throws OrtException;

    static Source of(Path file) {
      return options -> ENVIRONMENT.createSession(file.toString(), options);
    }

    static Source of(Model model) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      Onnx.write(model, bytes);
      return options -> ENVIRONMENT.createSession(bytes.toByteArray(), options);
    }
  }

  private NativeSession(OrtSession session) {
    this.session = session;
  }

  private static OrtEnvironment environment() {
    OrtEnvironment environment =
        OrtEnvironment.getEnvironment(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
    try {
      environment.setTelemetry(false);
    } catch (OrtException e) {
      throw refusal(e);
    }
    return environment;
  }

  /** Opens a model to run as written, saturation and all. */
  public static NativeSession literal(Source source) {
    return open(source, OptLevel.NO_OPT, List.of(), null);
  }

  /**
   * Opens a model.
   *
   * @param switches the configuration entries to set to 1
   * @param optimized where to save the graph that the optimizer leaves
   */
  public static NativeSession open(
      Source source, OptLevel level, List<String> switches, @Nullable Path optimized) {
    try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
      options.setIntraOpNumThreads(1);
      options.setOptimizationLevel(level);
      options.setSessionLogLevel(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
      for (String entry : switches) {
        options.addConfigEntry(entry, "1");
      }
      if (optimized != null) {
        options.setOptimizedModelFilePath(optimized.toString());
      }
      return new NativeSession(source.open(options));
    } catch (OrtException e) {
      throw refusal(e);
    }
  }

  public Map<String, Tensor> run(Map<String, Tensor> inputs) {
    Map<String, OnnxTensor> feeds = new HashMap<>();
    try {
      for (Map.Entry<String, Tensor> input : inputs.entrySet()) {
        feeds.put(input.getKey(), NativeTensors.toNative(ENVIRONMENT, input.getValue()));
      }
      try (OrtSession.Result result = session.run(feeds)) {
        Map<String, Tensor> outputs = new LinkedHashMap<>();
        result.forEach(
            output -> outputs.put(output.getKey(), NativeTensors.fromNative(output.getValue())));
        return outputs;
      }
    } catch (OrtException e) {
      throw refusal(e);
    } finally {
      feeds.values().forEach(OnnxTensor::close);
    }
  }

  @Override
  public void close() {
    try {
      session.close();
    } catch (OrtException e) {
      throw refusal(e);
    }
  }

  private static OctetException refusal(OrtException cause) {
    return new OctetException("ONNX Runtime refuses: " + cause.getMessage(), cause);
  }
}
