package dev.octet.internal.kernel.micro;

import org.jspecify.annotations.Nullable;

/** The generated kernels at one vector width, or the portable ones. All give the same bits. */
public interface MicroKernels {
  /** The floats in the widest vector. */
  int MOST_LANES = 16;

  /** Returns the floats in a vector. The portable kernels take as many at a time. */
  int lanes();

  PassKernel pass(Formula formula);

  /**
   * Returns the kernel that copies from floats, or widens from bytes, one or two vectors a step.
   */
  CopyKernel copy(boolean fromBytes, int vectors);

  DepthwiseKernel depthwise(DepthwiseKernel.Taps taps);

  /** The portable kernels have only the direct one. */
  NibbleKernel nibbles(NibbleKernel.Kind kind);

  NibbleScaleKernel nibbleScales(NibbleScaleKernel.Kind kind);

  FieldKernel fields(FieldKernel.Kind kind);

  /** Returns what only vectors have, or null for the portable kernels. */
  @Nullable Tiles tiles();

  /** The GEMM micro-kernels. */
  interface Tiles {
    /** Returns the vectors across a panel of floats. */
    int panelVectors();

    /** Returns a family's kernels of one width, the tallest first. */
    GemmKernel[] kernels(GemmKernel.Family family, int vectors);

    /** Returns the kernel for an array of ints, floats or doubles. */
    ClearKernel clear(Object array);

    Tuning tuning();
  }
}
