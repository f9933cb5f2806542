package dev.octet.conformance;

import dev.octet.Match;
import dev.octet.Model;
import dev.octet.Tensor;
import dev.octet.internal.Bridge;
import dev.octet.internal.conformance.oracle.ExactSessions;
import dev.octet.internal.conformance.oracle.Machine;
import dev.octet.internal.conformance.oracle.NativeSession;
import dev.octet.internal.ir.ModelDef;
import dev.octet.onnx.Onnx;
import java.nio.file.Path;
import java.util.Map;

/**
 * A model opened in the real ONNX Runtime, on one thread, with a profile's settings. Where this CPU
 * would make ONNX Runtime's integer sums saturate, it runs an equivalent model that cannot.
 */
public final class Oracle implements AutoCloseable {
  private final NativeSession session;

  private Oracle(NativeSession session) {
    this.session = session;
  }

  /** Opens a model. */
  public static Oracle open(Model model, Profile profile) {
    return open(NativeSession.Source.of(model), model, profile);
  }

  /** Opens a file, which ONNX Runtime reads for itself. */
  public static Oracle open(Path file, Profile profile) {
    return open(NativeSession.Source.of(file), Onnx.read(file), profile);
  }

  private static Oracle open(NativeSession.Source source, Model model, Profile profile) {
    ModelDef definition = Bridge.definition(model);
    return new Oracle(
        profile == Profile.LITERAL
            ? ExactSessions.literal(source, definition)
            : ExactSessions.fused(source, definition));
  }

  /** Returns which order of float sums ONNX Runtime was seen to use on this machine. */
  public static Match match() {
    return Machine.probed().match();
  }

  /** Returns whether ONNX Runtime's uint8 by int8 products were seen to saturate here. */
  public static boolean saturates() {
    return Machine.probed().saturates();
  }

  /** Returns all outputs, in the model's order. */
  public Map<String, Tensor> run(Map<String, Tensor> inputs) {
    return session.run(inputs);
  }

  @Override
  public void close() {
    session.close();
  }
}
