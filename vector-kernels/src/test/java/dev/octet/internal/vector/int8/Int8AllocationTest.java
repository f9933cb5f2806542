package dev.octet.internal.vector.int8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.ThreadMXBean;
import dev.octet.internal.kernel.int8.Rehearsal;
import dev.octet.internal.vector.Width;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.Map;
import jdk.incubator.vector.VectorShape;
import org.junit.jupiter.api.Test;

/** A kernel that the JIT fails to turn into vector instructions allocates its vectors. */
class Int8AllocationTest {
  private static final int CALLS = 500;

  /** Far more than compilation needs even on a busy machine; kernels that pass drop out. */
  private static final int MOST_ROUNDS = 10_000;

  @Test
  void compiledKernelsAllocateNothing() {
    assumeTrue(
        Width.BITS <= VectorShape.preferredShape().vectorBitSize(),
        "this CPU only emulates the width");
    Rehearsal rehearsal = new Rehearsal(new VectorInt8Kernels());
    Map<String, Runnable> allocating = new LinkedHashMap<>(rehearsal.products());
    allocating.putAll(rehearsal.matrices());
    allocating.putAll(rehearsal.images());
    allocating.putAll(rehearsal.depthwise());
    for (int round = 0; round < MOST_ROUNDS && !allocating.isEmpty(); round++) {
      allocating.values().removeIf(call -> allocated(call) < CALLS);
    }
    assertThat(allocating.keySet()).isEmpty();
  }

  private static long allocated(Runnable call) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < CALLS; i++) {
      call.run();
    }
    return threads.getCurrentThreadAllocatedBytes() - before;
  }
}
