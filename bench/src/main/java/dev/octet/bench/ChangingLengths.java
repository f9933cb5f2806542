package dev.octet.bench;

import dev.octet.Kernels;
import dev.octet.Tensor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** What it costs that each sentence has another length than those before it. */
final class ChangingLengths {
  private static final int SHORTEST = 8;

  private ChangingLengths() {}

  static void measure(Setting setting) {
    Table table =
        new Table(
            setting.out(),
            "MiniLM on every length from 8 to 128 tokens, ms a sentence",
            "Type",
            "Length repeated",
            "Length met before",
            "Length never met",
            "Met / repeated",
            "Never met / repeated");
    Map<String, Tensor> longest = Workload.MINILM_128.inputs(setting.folder());
    List<Map<String, Tensor>> sentences = new ArrayList<>();
    for (int length = SHORTEST; length <= longest.values().iterator().next().size(); length++) {
      sentences.add(cut(longest, length));
    }
    Collections.shuffle(sentences, new Random(1));
    for (Workload.Precision precision : setting.precisions()) {
      Path model = Workload.MINILM_128.model(setting.folder(), precision);
      // The first session warms the JIT alone; each later one has seen no length yet.
      passes(model, sentences);
      double[][] ms = new double[3][setting.race().rounds()];
      for (int round = 0; round < ms[0].length; round++) {
        double[] means = passes(model, sentences);
        for (int kind = 0; kind < means.length; kind++) {
          ms[kind][round] = means[kind];
        }
      }
      Series neverMet = new Series(ms[0]);
      Series met = new Series(ms[1]);
      Series repeated = new Series(ms[2]);
      table.row(
          precision,
          repeated.time(),
          met.time(),
          neverMet.time(),
          met.over(repeated).ratio(),
          neverMet.over(repeated).ratio());
    }
  }

  /** Returns the mean times at a length's first run, at a later one, and at once after that. */
  private static double[] passes(Path model, List<Map<String, Tensor>> sentences) {
    try (Engine octet = Engine.octet(model, 1, Kernels.VECTOR)) {
      List<Runnable> runs = sentences.stream().map(octet::prepare).toList();
      double[] ms = new double[3];
      for (Runnable run : runs) {
        ms[0] += time(run) / runs.size();
        ms[2] += time(run) / runs.size() / 2;
      }
      for (Runnable run : runs) {
        ms[1] += time(run) / runs.size();
        ms[2] += time(run) / runs.size() / 2;
      }
      return ms;
    }
  }

  private static double time(Runnable run) {
    long start = System.nanoTime();
    run.run();
    return (double) (System.nanoTime() - start) / 1e6;
  }

  static Map<String, Tensor> cut(Map<String, Tensor> sentence, int length) {
    Map<String, Tensor> shorter = new LinkedHashMap<>();
    sentence.forEach(
        (name, tokens) ->
            shorter.put(
                name, Tensor.ofLongs(Arrays.copyOf(tokens.toLongArray(), length), 1, length)));
    return shorter;
  }
}
