package dev.octet.internal.vector.f32;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.octet.internal.kernel.f32.FloatKernels;
import dev.octet.internal.kernel.f32.Moments;
import dev.octet.internal.kernel.f32.ProductKernels;
import java.lang.management.ManagementFactory;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A kernel that the JIT fails to inline allocates its vectors, and runs many times slower. */
class FloatAllocationTest {
  private static final int N = 40;
  private static final int CALLS_PER_BATCH = 1000;

  /** Far more than compilation needs even on a busy machine; passing kernels stop early. */
  private static final int MOST_BATCHES = 20_000;

  private static final float[] X =
      new float[ProductKernels.STRIP_ROWS * ProductKernels.LEFT_STRIDE];
  private static final float[] Y = new float[ProductKernels.STRIP_ROWS * ProductKernels.SUM_STRIDE];
  private static final int[] ROWS = new int[9];

  private record Kernel(String name, Runnable call) {
    @Override
    public String toString() {
      return name;
    }
  }

  static Stream<Kernel> kernels() {
    FloatKernels set = FloatCases.VECTOR;
    ProductKernels products = set.products();
    int columns = products.panelWidth() + 1;
    return Stream.of(
        new Kernel(
            "tiles", () -> products.multiply(X, 0, 4, 8, X, 0, 128, columns, 1f, true, Y, 0)),
        new Kernel("tall tile", () -> Tile8x2.multiply(X, 0, 4, X, 0, 1f, Y, 0, Y, 0)),
        new Kernel("sigmoid", () -> set.functions().sigmoid(X, 0, Y, 0, N)),
        new Kernel("addFourRows", () -> set.windows().addFourRows(X, 0, X, 0, ROWS, 0, Y, 0, N)),
        new Kernel("packRow", () -> products.packRow(X, 0, Y, 0, 64, N)),
        new Kernel("gelu", () -> set.functions().gelu(X, 0, Y, 0, N)),
        new Kernel("exp", () -> set.functions().exp(X, 0, 1f, -88f, -127, Y, 0, N)),
        new Kernel("clampSum", () -> set.rows().clampSum(X, 0, 1f, X, 0, 0f, 6f, Y, 0, N)),
        new Kernel("runningMoments", () -> set.rows().runningMoments(X, 2, 0, Moments.ROWS, Y)),
        new Kernel("max", () -> Y[0] = set.rows().max(X, 0, N)),
        new Kernel(
            "sumNineRows", () -> set.windows().sumNineRows(X, 0, X, ROWS, 1f, 0f, 6f, Y, 0, N)),
        new Kernel(
            "takeEveryOther", () -> set.windows().takeEveryOther(X, 0, 2 * N, Y, 0, N, N, 2)));
  }

  @ParameterizedTest
  @MethodSource("kernels")
  void allocatesNothingOnceCompiled(Kernel kernel) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long bytes = Long.MAX_VALUE;
    for (int batch = 0; batch < MOST_BATCHES && bytes >= CALLS_PER_BATCH; batch++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int call = 0; call < CALLS_PER_BATCH; call++) {
        kernel.call.run();
      }
      bytes = threads.getCurrentThreadAllocatedBytes() - before;
    }
    assertThat(bytes).as("bytes in %s calls", CALLS_PER_BATCH).isLessThan(CALLS_PER_BATCH);
  }
}
