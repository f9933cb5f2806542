package dev.octet.internal.vector;

import dev.octet.internal.kernel.micro.ClearKernel;
import dev.octet.internal.kernel.micro.CopyKernel;
import dev.octet.internal.kernel.micro.DepthwiseKernel;
import dev.octet.internal.kernel.micro.FieldKernel;
import dev.octet.internal.kernel.micro.Formula;
import dev.octet.internal.kernel.micro.GemmKernel;
import dev.octet.internal.kernel.micro.MicroKernels;
import dev.octet.internal.kernel.micro.NibbleKernel;
import dev.octet.internal.kernel.micro.NibbleScaleKernel;
import dev.octet.internal.kernel.micro.PassKernel;
import dev.octet.internal.kernel.micro.Tuning;
import dev.octet.internal.op.Tiles;
import dev.octet.internal.vector.generated.GeneratedKernels;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The generated kernels. Each is made when it is first needed; threads may race to, since it has no
 * state.
 */
public final class VectorMicroKernels implements MicroKernels, MicroKernels.Tiles {
  private static final int MOST_VECTORS = 4;

  private final boolean has32Registers;
  private final Tuning tuning;
  private final @Nullable PassKernel[] passes = new PassKernel[Formula.values().length];
  private final @Nullable DepthwiseKernel[] depthwise =
      new DepthwiseKernel[DepthwiseKernel.Taps.values().length];
  private final AtomicReferenceArray<GemmKernel[]> gemms =
      new AtomicReferenceArray<>(GemmKernel.Family.values().length * MOST_VECTORS);
  private final CopyKernel[] bytes = {
    GeneratedKernels.copy("byte[1]"), GeneratedKernels.copy("byte[2]")
  };
  private final CopyKernel[] floats = {
    GeneratedKernels.copy("float[1]"), GeneratedKernels.copy("float[2]")
  };
  private final ClearKernel clearInts = GeneratedKernels.clear("int[]");
  private final ClearKernel clearFloats = GeneratedKernels.clear("float[]");
  private final ClearKernel clearDoubles = GeneratedKernels.clear("double[]");

  /**
   * Takes an override as {@link Tuning} describes it. The kernels for either count of registers are
   * right on any CPU.
   */
  public VectorMicroKernels(boolean has32Registers, String override) {
    this.has32Registers = has32Registers;
    tuning = new Tuning(!has32Registers, override);
  }

  boolean has32Registers() {
    return has32Registers;
  }

  @Override
  public int lanes() {
    return Species.LANES;
  }

  @Override
  public PassKernel pass(Formula formula) {
    PassKernel kernel = passes[formula.ordinal()];
    if (kernel == null) {
      kernel = GeneratedKernels.pass(formula);
      passes[formula.ordinal()] = kernel;
    }
    return kernel;
  }

  @Override
  public CopyKernel copy(boolean fromBytes, int vectors) {
    return (fromBytes ? bytes : floats)[vectors - 1];
  }

  @Override
  public DepthwiseKernel depthwise(DepthwiseKernel.Taps taps) {
    DepthwiseKernel kernel = depthwise[taps.ordinal()];
    if (kernel == null) {
      kernel = GeneratedKernels.depthwise(taps);
      depthwise[taps.ordinal()] = kernel;
    }
    return kernel;
  }

  @Override
  public NibbleKernel nibbles(NibbleKernel.Kind kind) {
    return GeneratedKernels.nibbles(kind);
  }

  @Override
  public NibbleScaleKernel nibbleScales(NibbleScaleKernel.Kind kind) {
    return GeneratedKernels.nibbleScales(kind);
  }

  @Override
  public FieldKernel fields(FieldKernel.Kind kind) {
    return GeneratedKernels.fields(kind);
  }

  @Override
  public Tiles tiles() {
    return this;
  }

  @Override
  public int panelVectors() {
    return has32Registers ? MOST_VECTORS : 2;
  }

  @Override
  public GemmKernel[] kernels(GemmKernel.Family family, int vectors) {
    int index = family.ordinal() * MOST_VECTORS + vectors - 1;
    GemmKernel[] known = gemms.get(index);
    if (known == null) {
      known =
          GeneratedKernels.gemm(family, has32Registers).stream()
              .filter(kernel -> kernel.vectors == vectors)
              .toArray(GemmKernel[]::new);
      gemms.set(index, known);
    }
    return known;
  }

  @Override
  public ClearKernel clear(Object array) {
    return array instanceof float[]
        ? clearFloats
        : array instanceof int[] ? clearInts : clearDoubles;
  }

  @Override
  public Tuning tuning() {
    return tuning;
  }
}
