package dev.octet.internal.op.signal;

import dev.octet.internal.tensor.NdArray;

/** Moves points between a transform's buffer and a tensor whose last axis has 1 or 2 parts. */
final class Complex {
  private Complex() {}

  /** Positions and strides count points, not elements. */
  static void read(NdArray x, int first, int stride, int count, double[] values) {
    int parts = x.size(-1);
    for (int i = 0; i < count; i++) {
      for (int part = 0; part < parts; part++) {
        values[2 * i + part] = x.getDouble((first + i * stride) * parts + part);
      }
    }
  }

  static void write(double[] values, int count, NdArray y, int first, int stride) {
    int parts = y.size(-1);
    for (int i = 0; i < count; i++) {
      for (int part = 0; part < parts; part++) {
        y.setDouble((first + i * stride) * parts + part, values[2 * i + part]);
      }
    }
  }
}
