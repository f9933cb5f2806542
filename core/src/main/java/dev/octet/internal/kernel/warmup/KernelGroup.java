package dev.octet.internal.kernel.warmup;

/** Kernels that are needed together. */
public enum KernelGroup {
  /** What can compute any integer product. */
  INTEGER_GEMM,
  /** The other methods of integer GEMMs, and the measurement that chooses among them. */
  INTEGER_TUNING,
  INTEGERS_TO_FLOATS,
  INTEGERS_TO_BYTES,
  INTEGER_DEPTHWISE,

  /** A dense convolution that reads channels-first images and gives channels-last ones. */
  PLANAR_GEMM,
  FLOAT_DEPTHWISE,

  /** The passes of fused elementwise steps. */
  CHAINS,

  INTEGER_WINOGRAD,
  FLOAT_GEMM,
  /** The tall float kernels for 16 registers, and the measurement that admits them. */
  FLOAT_TUNING,
  FLOAT_WINDOWS,
  /** The error function, and Gelu. */
  ERF,
  SOFTMAX,
  NORMALIZATION,
  /** QLinearMul. */
  BYTE_MULTIPLICATION,
  /** Tables of 256 bytes. */
  TABLES,
  /** Weights in blocks by floats. */
  BLOCKED_WEIGHTS,
  /** Weights in blocks by activations that are rounded to 8 bits. */
  NIBBLES,
  /** Rotary position embedding. */
  ROTATION,
  /** Attention of a single query over a cache. */
  ONE_QUERY,
  /** What calibration adds. */
  RANGES,
  /** Sigmoid and tanh. */
  SQUASHING
}
