package dev.octet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.internal.rewrite.Sketch;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A session as a server uses it. {@code -Doctet.endurance=100000} makes the long run. */
class EnduranceTest {
  private static final int RUNS = Integer.getInteger("octet.endurance", 4000);
  private static final int CALLERS = 8;

  /** More than a session keeps plans for, so that plans are dropped and made again. */
  private static final int SHAPES = 200;

  private static final long FLAT_BYTES = 2 << 20;
  private static final SessionOptions OPTIONS =
      SessionOptions.defaults().withKernels(Kernels.PORTABLE).withThreads(2);

  private static Model model() {
    return new Sketch(17)
        .input("x", -1, 32)
        .rounded("a", "x", 0.05, 128)
        .quantizedWeights("w", DataType.INT8, 0.01, 32, 32)
        .weights("v", 32, 64)
        .weights("g", 32)
        .nodes(
            "p = MatMul(a, w)",
            "n = LayerNormalization(p, g)",
            "m = MatMul(n, v)",
            "y = Softmax(m)")
        .output("y")
        .model();
  }

  private static Map<String, Tensor> input(int shape) {
    Random random = new Random(shape);
    float[] values = new float[(shape + 1) * 32];
    for (int i = 0; i < values.length; i++) {
      values[i] = random.nextFloat() * 8 - 4;
    }
    return Map.of("x", Tensor.ofFloats(values, shape + 1, 32));
  }

  private static long liveBytes() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  @Test
  void eightCallersGetTheRightBitsAndTheHeapStaysFlat() throws Exception {
    Model model = model();
    List<Map<String, Tensor>> inputs =
        IntStream.range(0, SHAPES).mapToObj(EnduranceTest::input).toList();
    List<Map<String, Tensor>> expected;
    try (Session alone = Session.open(model, OPTIONS.withThreads(1))) {
      expected = inputs.stream().map(alone::run).toList();
    }
    ExecutorService callers = Executors.newFixedThreadPool(CALLERS);
    try (Session session = Session.open(model, OPTIONS)) {
      long[] live = new long[4];
      for (int quarter = 0; quarter < live.length; quarter++) {
        List<Future<Boolean>> right =
            new Random(quarter)
                .ints(RUNS / live.length, 0, SHAPES)
                .mapToObj(
                    shape ->
                        callers.submit(
                            () -> session.run(inputs.get(shape)).equals(expected.get(shape))))
                .toList();
        for (Future<Boolean> result : right) {
          assertThat(result.get()).isTrue();
        }
        live[quarter] = liveBytes();
      }
      // Each caller's memory is made when it first overlaps the others, which may be late.
      assertThat(live[live.length - 1] - live[0]).isLessThan(2 * FLAT_BYTES);
    } finally {
      callers.shutdown();
    }
  }

  @Test
  void openingAndClosingLeavesNothingBehind() {
    Model model = model();
    Map<String, Tensor> input = input(SHAPES);
    Runnable once =
        () -> {
          try (Session session = Session.open(model, OPTIONS)) {
            assertThat(session.run(input)).containsOnlyKeys("y");
          }
        };
    once.run();
    Set<Thread> threads = Thread.getAllStackTraces().keySet();
    long before = liveBytes();
    for (int i = 0; i < Math.max(100, RUNS / 100); i++) {
      once.run();
    }
    assertThat(liveBytes() - before).isLessThan(FLAT_BYTES);
    assertThat(Thread.getAllStackTraces().keySet())
        .filteredOn(thread -> thread.getName().startsWith("octet"))
        .isSubsetOf(threads);
  }
}
