package dev.octet.internal.plan;

import static dev.octet.internal.kernel.f32.ProductKernels.LEFT_STRIDE;
import static dev.octet.internal.kernel.f32.ProductKernels.STRIP_ROWS;

import dev.octet.Match;
import dev.octet.internal.ir.Attribute;
import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.Node;
import dev.octet.internal.kernel.KernelSet;
import dev.octet.internal.kernel.f32.FloatKernels;
import dev.octet.internal.kernel.f32.Moments;
import dev.octet.internal.kernel.f32.ProductKernels;
import dev.octet.internal.kernel.f32.SoftmaxRows;
import dev.octet.internal.kernel.int8.Rehearsal;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gets the vector kernels that a model needs compiled while it loads.
 *
 * <p>Until the JIT has compiled a kernel it runs about a hundred times slower, and a first run
 * would wait for each one in turn.
 */
final class WarmUp {
  /** A smaller model finishes its first run before the compiler could help. */
  private static final long LEAST_WEIGHT_BYTES = 1 << 20;

  /** A little more than the invocations after which HotSpot asks for its optimizing compiler. */
  private static final int CALLS = 5500;

  private static final int ROW = 40;

  /** The parts that this JVM has begun to warm. */
  private static final Set<Part> BEGUN = ConcurrentHashMap.newKeySet();

  /** Kernels that are needed together, in the order in which they are warmed. */
  private enum Part {
    PRODUCTS,
    IMAGES,
    DEPTHWISE,
    MATRICES,
    FLOAT_PRODUCTS,
    ATTENTION
  }

  private WarmUp() {}

  /** Returns at once; the work is done by a daemon thread that ends by itself. */
  static void start(Graph graph, long weightBytes, KernelSet kernels) {
    if (weightBytes < LEAST_WEIGHT_BYTES || kernels.int8().tiles() == null) {
      return;
    }
    List<Part> parts = needs(graph.nodes()).stream().filter(BEGUN::add).toList();
    if (!parts.isEmpty()) {
      Thread thread = new Thread(() -> rehearse(parts, kernels), "octet-warm-up");
      thread.setDaemon(true);
      thread.start();
    }
  }

  private static Set<Part> needs(List<Node> nodes) {
    Set<Part> parts = EnumSet.noneOf(Part.class);
    for (Node node : nodes) {
      switch (node.type()) {
        case "QuantizeLinear", "DynamicQuantizeLinear", "DynamicQuantizeMatMul" ->
            parts.add(Part.PRODUCTS);
        case "MatMul", "MatMulInteger", "MatMulIntegerToFloat" -> parts.add(Part.MATRICES);
        case "Erf", "Gelu", "BiasGelu" -> parts.add(Part.ATTENTION);
        case "Conv", "QLinearConv", "ConvInteger" ->
            parts.add(isGrouped(node) ? Part.DEPTHWISE : Part.IMAGES);
        default -> {}
      }
    }
    if (!parts.contains(Part.PRODUCTS)) {
      parts.retainAll(Set.of(Part.ATTENTION));
    }
    if (!parts.contains(Part.PRODUCTS) || parts.contains(Part.ATTENTION)) {
      parts.add(Part.FLOAT_PRODUCTS);
    }
    return parts;
  }

  private static boolean isGrouped(Node node) {
    Attribute group = node.attributes().get("group");
    return group != null && !group.value().equals(1L);
  }

  private static void rehearse(List<Part> parts, KernelSet kernels) {
    Rehearsal rehearsal = new Rehearsal(kernels.int8());
    for (Part part : parts) {
      Collection<Runnable> calls =
          switch (part) {
            case PRODUCTS -> rehearsal.products().values();
            case IMAGES -> rehearsal.images().values();
            case DEPTHWISE -> rehearsal.depthwise().values();
            case MATRICES -> rehearsal.matrices().values();
            case FLOAT_PRODUCTS -> floatProducts(kernels.f32().products());
            case ATTENTION -> attention(kernels.f32());
          };
      for (Runnable call : calls) {
        for (int i = 0; i < CALLS; i++) {
          call.run();
        }
      }
    }
  }

  private static List<Runnable> floatProducts(ProductKernels products) {
    float[] x = new float[STRIP_ROWS * LEFT_STRIDE];
    float[] y = new float[x.length];
    int width = products.panelWidth();
    return List.of(() -> products.multiply(x, 0, 3, STRIP_ROWS, x, 0, 0, width, 1, true, y, 0));
  }

  /** Returns the float kernels that lie between a transformer's products. */
  private static List<Runnable> attention(FloatKernels kernels) {
    float[] x = new float[LEFT_STRIDE];
    float[] y = new float[x.length];
    SoftmaxRows rows = new SoftmaxRows(kernels, Match.AVX512);
    return List.of(
        () -> kernels.functions().gelu(x, 0, y, 0, ROW),
        () -> rows.softmax(x, 0, y, 0, ROW),
        () -> kernels.rows().add(x, 0, x, 0, y, 0, ROW),
        () -> kernels.rows().runningMoments(x, 2, 0, Moments.ROWS, y),
        () -> kernels.rows().normalize(x, 0, 0, 1, x, 0, y, 0, ROW));
  }
}
