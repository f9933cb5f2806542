package dev.octet.internal.kernel.f32;

import dev.octet.internal.math.FloatFunctions;

/** Functions one element at a time; the vector kernels use these for the ends of rows. */
public final class PortableFunctions implements FunctionKernels {
  @Override
  public void erf(float[] x, int xAt, float[] y, int yAt, int n) {
    for (int i = 0; i < n; i++) {
      y[yAt + i] = FloatFunctions.erf(x[xAt + i]);
    }
  }

  @Override
  public void gelu(float[] x, int xAt, float[] y, int yAt, int n) {
    for (int i = 0; i < n; i++) {
      y[yAt + i] = FloatFunctions.gelu(x[xAt + i]);
    }
  }

  @Override
  public void tanh(float[] x, int xAt, float[] y, int yAt, int n) {
    for (int i = 0; i < n; i++) {
      y[yAt + i] = FloatFunctions.tanh(x[xAt + i]);
    }
  }

  @Override
  public void sigmoid(float[] x, int xAt, float[] y, int yAt, int n) {
    for (int i = 0; i < n; i++) {
      y[yAt + i] = FloatFunctions.sigmoid(x[xAt + i]);
    }
  }

  @Override
  public void exp(
      float[] x, int xAt, float max, float floor, int split, float[] y, int yAt, int n) {
    for (int i = 0; i < n; i++) {
      y[yAt + i] = FloatFunctions.exp(x[xAt + i] - max, floor, split);
    }
  }
}
