package dev.octet.internal.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.ThreadMXBean;
import dev.octet.internal.kernel.warmup.KernelGroup;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import jdk.incubator.vector.VectorShape;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.commons.CodeSizeEvaluator;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** A kernel that the JIT fails to turn into vector instructions allocates its vectors. */
class AllocationTest {
  /** Twice what HotSpot needs to compile a kernel; this test's JVM waits for each compilation. */
  private static final int ROUNDS = 48;

  private static final int[] EMPTY = new int[250];
  private static final int[] REAL = {2, 3};

  /** The kernels are compiled as in a session: before the JIT has profiled the Vector API. */
  @Test
  void compiledKernelsAllocateNothing() {
    assumeTrue(
        Width.BITS <= VectorShape.preferredShape().vectorBitSize(),
        "this CPU only emulates the width");
    Map<String, KernelWarmUp> warmUps = new LinkedHashMap<>();
    for (boolean has32Registers : new boolean[] {true, false}) {
      for (KernelGroup use : KernelGroup.values()) {
        VectorKernelSet.create(has32Registers, "")
            .warmUps()
            .apply(use)
            .forEach(warmUp -> warmUps.putIfAbsent(warmUp.name(), warmUp));
      }
    }
    List<KernelWarmUp> allocating =
        warmUps.values().stream().filter(AllocationTest::allocatesOnceCompiled).toList();
    assertThat(allocating).extracting(KernelWarmUp::name).isEmpty();
  }

  /** Inside a large or deeply nested caller, C2 stops inlining before it has seen through one. */
  @Test
  void everyKernelIsTooLongToBeInlined() throws IOException, URISyntaxException {
    Path classes =
        Path.of(Species.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Map<String, Integer> sizes = new TreeMap<>();
    try (Stream<Path> files = Files.walk(classes.resolve("dev/octet/internal/vector"))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        ClassNode type = new ClassNode();
        new ClassReader(Files.readAllBytes(file)).accept(type, 0);
        for (MethodNode method : type.methods) {
          if (!method.name.equals("<clinit>") && loadsOrStoresVectors(method)) {
            CodeSizeEvaluator size = new CodeSizeEvaluator(null);
            method.accept(size);
            sizes.put(type.name + "." + method.name, size.getMinSize());
          }
        }
      }
    }
    int longestInlined =
        Integer.parseInt(
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .getVMOption("FreqInlineSize")
                .getValue());
    sizes.remove("dev/octet/internal/vector/Species.ints"); // It makes constants, once.
    assertThat(sizes)
        .containsKey("dev/octet/internal/vector/f32/RowLoops.add")
        .allSatisfy((name, size) -> assertThat(size).as(name).isGreaterThan(longestInlined));
  }

  private static boolean loadsOrStoresVectors(MethodNode method) {
    return Arrays.stream(method.instructions.toArray())
        .anyMatch(
            instruction ->
                instruction instanceof MethodInsnNode call
                    && call.owner.startsWith("jdk/incubator/vector/")
                    && call.name.matches("fromArray|intoArray"));
  }

  private static boolean allocatesOnceCompiled(KernelWarmUp warmUp) {
    for (int round = 0; round < ROUNDS; round++) {
      warmUp.calls().accept(EMPTY);
      if (round % 6 == 0) {
        warmUp.calls().accept(REAL);
      }
    }
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    warmUp.calls().accept(REAL);
    return threads.getCurrentThreadAllocatedBytes() > before;
  }
}
