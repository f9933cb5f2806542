package dev.octet.bench;

import dev.octet.Kernels;
import dev.octet.Session;
import dev.octet.SessionOptions;
import dev.octet.Tensor;
import dev.octet.onnx.Onnx;
import java.nio.file.Path;
import java.util.Map;

/** A model that is open in one of the two runtimes. */
interface Engine extends AutoCloseable {
  /** Returns one inference on these inputs, converted ahead of time. Any thread may run it. */
  Runnable prepare(Map<String, Tensor> inputs);

  @Override
  void close();

  static Engine octet(Path model, int threads, Kernels kernels) {
    Session session =
        Session.open(
            Onnx.read(model), SessionOptions.defaults().withThreads(threads).withKernels(kernels));
    return new Engine() {
      @Override
      public Runnable prepare(Map<String, Tensor> inputs) {
        return () -> session.run(inputs);
      }

      @Override
      public void close() {
        session.close();
      }
    };
  }
}
