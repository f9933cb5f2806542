package dev.octet;

import dev.octet.internal.plan.Observer;
import dev.octet.internal.plan.Program;
import dev.octet.internal.plan.Settings;
import dev.octet.internal.tensor.NdArray;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A model made ready to run. One session serves any number of threads at once, and inputs of any
 * shapes that the model allows. It does not keep the {@link Model} alive.
 */
public final class Session implements AutoCloseable {
  private final List<TensorInfo> inputs;
  private final List<TensorInfo> outputs;
  private final String kernels;
  private final @Nullable Duration timeLimit;
  private final AtomicReference<@Nullable Program> program;

  private Session(Model model, SessionOptions options) {
    Settings settings = Settings.of(options);
    inputs = model.inputs();
    outputs = model.outputs();
    kernels = settings.target().kernels().name();
    timeLimit = options.timeLimit().orElse(null);
    program = new AtomicReference<>(Program.compile(model.definition(), settings));
  }

  /** Opens a model with the default options, or reports everything in it that is unsupported. */
  public static Session open(Model model) {
    return open(model, SessionOptions.defaults());
  }

  /** Opens a model, or reports everything in it that is unsupported. */
  public static Session open(Model model, SessionOptions options) {
    return new Session(model, options);
  }

  /** Returns the model's inputs. */
  public List<TensorInfo> inputs() {
    return inputs;
  }

  /** Returns the model's outputs. */
  public List<TensorInfo> outputs() {
    return outputs;
  }

  /** Returns the kernels in use: {@code portable}, or the like of {@code vector-256}. */
  public String kernels() {
    return kernels;
  }

  /**
   * Runs the model and returns its outputs in the model's order. Interrupting the calling thread
   * ends the run with {@link OctetException.Kind#CANCELLED}. A failed run does not harm the
   * session.
   */
  public Map<String, Tensor> run(Map<String, Tensor> tensors) {
    Map<String, Tensor> results = new LinkedHashMap<>();
    program()
        .run(arrays(tensors), null, timeLimit)
        .forEach((name, array) -> results.put(name, new Tensor(array)));
    return Collections.unmodifiableMap(results);
  }

  /** Returns the steps that the model's nodes became, those of subgraphs included. */
  public List<SessionStep> steps() {
    return program().steps().stream().map(info -> new SessionStep(info, 0)).toList();
  }

  /**
   * Runs the model once and returns each step that ran, with its time. A step in a loop appears
   * once with its total, and is also part of the loop's own time.
   */
  public List<SessionStep> profile(Map<String, Tensor> tensors) {
    Map<List<String>, SessionStep> steps = new LinkedHashMap<>();
    Observer timer =
        (info, in, out, nanos) ->
            steps.merge(
                info.node().outputs(),
                new SessionStep(info, nanos),
                (sum, next) -> new SessionStep(info, sum.nanos() + nanos));
    program().run(arrays(tensors), timer, timeLimit);
    return List.copyOf(steps.values());
  }

  /** Releases the threads and the weights. Runs in progress finish; later ones fail. */
  @Override
  public void close() {
    Program closing = program.getAndSet(null);
    if (closing != null) {
      closing.close();
    }
  }

  private Program program() {
    Program open = program.get();
    if (open == null) {
      throw new OctetException("the session is closed");
    }
    return open;
  }

  private static Map<String, NdArray> arrays(Map<String, Tensor> tensors) {
    Map<String, NdArray> arrays = new LinkedHashMap<>();
    tensors.forEach(
        (name, tensor) -> {
          if (tensor == null) {
            throw new OctetException("the input '" + name + "' is null");
          }
          arrays.put(name, tensor.array());
        });
    return arrays;
  }
}
