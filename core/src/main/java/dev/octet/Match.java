package dev.octet;

/** Which of ONNX Runtime's two orders of float sums to reproduce, whatever this CPU is. */
public enum Match {
  /** ONNX Runtime's bits on a CPU with AVX-512. */
  AVX512,
  /** ONNX Runtime's bits on a CPU with AVX2 alone. */
  AVX2
}
