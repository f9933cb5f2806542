package dev.octet.bench;

import dev.octet.Kernels;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a second core gains, as a second thread of one run or as a second caller. */
final class Scaling {
  private static final int RUNS_PER_CALLER = 2;

  private Scaling() {}

  static void twoThreads(Setting setting) {
    Table table = table(setting, "Two threads");
    setting.forEachFile(
        (workload, precision, model, inputs) -> {
          try (Engine octet = Engine.octet(model, 1, Kernels.VECTOR);
              Engine octetTwo = Engine.octet(model, 2, Kernels.VECTOR);
              Engine rival = new OnnxRuntime(model, 1);
              Engine rivalTwo = new OnnxRuntime(model, 2)) {
            List<Runnable> runs =
                Stream.of(octet, octetTwo, rival, rivalTwo)
                    .map(engine -> engine.prepare(inputs))
                    .toList();
            report(table, workload, precision, setting.race().run(runs), 1);
          }
        });
  }

  static void twoCallers(Setting setting) {
    Table table = table(setting, "Two callers on one session");
    setting.forEachFile(
        (workload, precision, model, inputs) -> {
          ExecutorService second = Executors.newSingleThreadExecutor();
          try (Engine octet = Engine.octet(model, 1, Kernels.VECTOR);
              Engine rival = new OnnxRuntime(model, 1)) {
            List<Runnable> runs = new ArrayList<>();
            for (Engine engine : List.of(octet, rival)) {
              Runnable share = repeated(engine.prepare(inputs));
              runs.add(repeated(share));
              runs.add(
                  () -> {
                    CompletableFuture<Void> other = CompletableFuture.runAsync(share, second);
                    share.run();
                    other.join();
                  });
            }
            report(table, workload, precision, setting.race().run(runs), 2 * RUNS_PER_CALLER);
          } finally {
            second.shutdown();
          }
        });
  }

  private static Runnable repeated(Runnable run) {
    return () -> IntStream.range(0, RUNS_PER_CALLER).forEach(i -> run.run());
  }

  private static Table table(Setting setting, String title) {
    return new Table(
        setting.out(),
        title,
        "Model",
        "Type",
        "Octet ms a run",
        "ONNX Runtime ms",
        "Octet's gain",
        "ONNX Runtime's gain",
        "Share of its gain");
  }

  /** The times are Octet's on one core and on two, then ONNX Runtime's. */
  private static void report(
      Table table, Workload workload, Workload.Precision precision, List<Series> ms, int runs) {
    Series gain = ms.get(0).over(ms.get(1));
    Series rivalGain = ms.get(2).over(ms.get(3));
    table.row(
        workload,
        precision,
        ms.get(1).median() / runs,
        ms.get(3).median() / runs,
        gain.median(),
        rivalGain.median(),
        gain.over(rivalGain).ratio());
  }
}
