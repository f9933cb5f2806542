package dev.octet.internal.kernel.f32;

/** The left side of a product, which kernels read as strips of a few rows. */
public interface LeftOperand {
  int rows();

  int columns();

  /** Copies {@code n} elements of a row to adjacent places. */
  void copyRow(int batch, int row, int column, float[] into, int at, int n);
}
