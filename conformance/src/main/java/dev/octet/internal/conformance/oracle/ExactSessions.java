package dev.octet.internal.conformance.oracle;

import ai.onnxruntime.OrtSession.SessionOptions.OptLevel;
import dev.octet.Model;
import dev.octet.internal.Bridge;
import dev.octet.internal.conformance.oracle.NativeSession.Source;
import dev.octet.internal.ir.ModelDef;
import dev.octet.onnx.Onnx;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Opens ONNX Runtime sessions for each profile whose integer sums are exact on any x86 CPU. */
public final class ExactSessions {
  private ExactSessions() {}

  public static NativeSession literal(Source source, ModelDef model) {
    Optional<Model> moved =
        Machine.probed().saturates() ? UnsignedWeights.move(model) : Optional.empty();
    return NativeSession.literal(moved.map(Source::of).orElse(source));
  }

  /**
   * Weights are moved only after the optimizer has run, since it makes integer products of its own
   * and its choices depend on the types.
   */
  public static NativeSession fused(Source source, ModelDef model) {
    Types types = Types.of(model.graph());
    if (!Machine.probed().saturates() || !types.hasInt8()) {
      return optimize(source, types, null);
    }
    try {
      Path optimized = Files.createTempFile("octet-optimized", ".onnx");
      try {
        NativeSession session = optimize(source, types, optimized);
        Optional<Model> moved =
            UnsignedWeights.move(Bridge.definition(Onnx.read(Files.readAllBytes(optimized))));
        if (moved.isEmpty()) {
          return session;
        }
        session.close();
        return NativeSession.literal(Source.of(moved.get()));
      } finally {
        Files.delete(optimized);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes the graph that ONNX Runtime runs in the fused profile. */
  public static void saveOptimized(Model model, Path file) {
    optimize(Source.of(model), Types.of(Bridge.definition(model).graph()), file).close();
  }

  private static NativeSession optimize(Source source, Types types, @Nullable Path saved) {
    return NativeSession.open(source, OptLevel.EXTENDED_OPT, switches(types), saved);
  }

  /**
   * Never {@code session.x64quantprecision}, which {@link UnsignedWeights} stands in for: it fails
   * on shared weights, and aborts the process at a product that has no zero point.
   */
  private static List<String> switches(Types types) {
    if (types.hasSignedActivations()) {
      return List.of("session.qdqisint8allowed");
    }
    // Unless told not to, it turns a weight-only MatMul into one that rounds its input to 8 bits.
    return types.isWeightOnly() ? List.of("session.disable_quant_qdq") : List.of();
  }
}
