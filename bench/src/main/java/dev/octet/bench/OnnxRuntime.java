package dev.octet.bench;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import dev.octet.DataType;
import dev.octet.OctetException;
import dev.octet.Tensor;
import java.nio.FloatBuffer;
import java.nio.LongBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** ONNX Runtime at its default settings, apart from the number of threads. */
final class OnnxRuntime implements Engine {
  private final OrtEnvironment environment =
      OrtEnvironment.getEnvironment(OrtLoggingLevel.ORT_LOGGING_LEVEL_ERROR);
  private final List<OnnxTensor> tensors = new ArrayList<>();
  private final OrtSession session;

  OnnxRuntime(Path model, int threads) {
    try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
      environment.setTelemetry(false);
      options.setIntraOpNumThreads(threads);
      session = environment.createSession(model.toString(), options);
    } catch (OrtException e) {
      throw failure(e);
    }
  }

  static String version() {
    return OrtEnvironment.getEnvironment(OrtLoggingLevel.ORT_LOGGING_LEVEL_ERROR).getVersion();
  }

  @Override
  public Runnable prepare(Map<String, Tensor> inputs) {
    Map<String, OnnxTensor> feed = new HashMap<>();
    inputs.forEach((name, tensor) -> feed.put(name, convert(tensor)));
    tensors.addAll(feed.values());
    return () -> {
      try {
        session.run(feed).close();
      } catch (OrtException e) {
        throw failure(e);
      }
    };
  }

  private OnnxTensor convert(Tensor tensor) {
    try {
      return tensor.type() == DataType.INT64
          ? OnnxTensor.createTensor(
              environment, LongBuffer.wrap(tensor.toLongArray()), tensor.shape())
          : OnnxTensor.createTensor(
              environment, FloatBuffer.wrap(tensor.toFloatArray()), tensor.shape());
    } catch (OrtException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    tensors.forEach(OnnxTensor::close);
    try {
      session.close();
    } catch (OrtException e) {
      throw failure(e);
    }
  }

  private static OctetException failure(OrtException cause) {
    return new OctetException("ONNX Runtime failed: " + cause.getMessage(), cause);
  }
}
