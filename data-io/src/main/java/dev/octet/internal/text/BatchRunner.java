package dev.octet.internal.text;

import dev.octet.Model;
import dev.octet.OctetException;
import dev.octet.Session;
import dev.octet.SessionOptions;
import dev.octet.Tensor;
import dev.octet.internal.Bridge;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Runs rows of tokens through a model, batching those of similar length. */
public final class BatchRunner implements AutoCloseable {
  private static final int DEFAULT_BATCH = 32;

  /** Beyond this many tokens a batch gains no speed, and only takes more memory. */
  private static final int BATCH_TOKENS = 1024;

  private static final Set<String> DYNAMIC_OPERATORS =
      Set.of("DynamicQuantizeLinear", "DynamicQuantizeMatMul", "DynamicQuantizeLSTM");

  private final TokenInputs inputs;
  private final Padding padding;
  private final int batchSize;
  private final Session session;

  /** One row's share of an output, which has {@code rank} axes with the batch. */
  public record Result(Tokens row, float[] values, int rank, int width) {}

  /** A batch size of zero leaves the choice to the model's kind. */
  public BatchRunner(Model model, Padding padding, SessionOptions options, int batchSize) {
    inputs = new TokenInputs(model.inputs());
    // Positions count from the first column in most models, so padding goes after the text.
    this.padding = new Padding(0, 1, false, padding.id(), padding.type());
    int wanted = batchSize > 0 ? batchSize : quantizesDynamically(model) ? 1 : DEFAULT_BATCH;
    this.batchSize = inputs.fixed(0) > 0 ? Math.min(wanted, inputs.fixed(0)) : wanted;
    session = Session.open(model, options);
  }

  private static boolean quantizesDynamically(Model model) {
    return Bridge.definition(model).graph().allNodes().stream()
        .anyMatch(node -> DYNAMIC_OPERATORS.contains(node.type()));
  }

  /** Returns what each row's result is reduced to, in the order of the rows. */
  public <T> List<T> run(List<Tokens> rows, String output, Function<Result, T> reduction) {
    List<Integer> order =
        IntStream.range(0, rows.size())
            .boxed()
            .sorted(Comparator.comparingInt(index -> rows.get(index).length()))
            .toList();
    List<Tokens> sorted = order.stream().map(rows::get).toList();
    Map<Integer, T> results = new TreeMap<>();
    for (int start = 0; start < sorted.size(); ) {
      int end = start + 1;
      while (end < sorted.size() && fits(end + 1 - start, sorted.get(start), sorted.get(end))) {
        end++;
      }
      for (Result result : runBatch(sorted.subList(start, end), output)) {
        results.put(order.get(start++), reduction.apply(result));
      }
    }
    return List.copyOf(results.values());
  }

  private boolean fits(int count, Tokens shortest, Tokens longest) {
    int tolerated = inputs.hasMask() ? shortest.length() / 4 : 0;
    return count <= batchSize
        && (inputs.fixed(0) > 0 || (long) count * longest.length() <= BATCH_TOKENS)
        && (inputs.fixed(1) > 0 || longest.length() <= shortest.length() + tolerated);
  }

  private List<Result> runBatch(List<Tokens> rows, String output) {
    List<Tokens> filled = new ArrayList<>(rows);
    while (filled.size() < inputs.fixed(0)) {
      filled.add(rows.get(0));
    }
    Tensor tensor =
        Objects.requireNonNull(session.run(inputs.tensors(filled, padding)).get(output));
    long[] shape = tensor.shape();
    if (shape.length == 0 || shape[0] != filled.size()) {
      throw new OctetException("the output '" + output + "' has no row for each text: " + tensor);
    }
    float[] values = tensor.toFloatArray();
    int size = values.length / filled.size();
    int width = (int) shape[shape.length - 1];
    return IntStream.range(0, rows.size())
        .mapToObj(
            i ->
                new Result(
                    rows.get(i),
                    Arrays.copyOfRange(values, i * size, (i + 1) * size),
                    shape.length,
                    width))
        .toList();
  }

  @Override
  public void close() {
    session.close();
  }
}
