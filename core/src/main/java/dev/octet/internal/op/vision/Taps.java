package dev.octet.internal.op.vision;

import dev.octet.DataType;
import dev.octet.internal.op.Expect;
import dev.octet.internal.tensor.NdArray;
import java.util.Arrays;

/** For each of a list of output points, the input offsets that it reads and their weights. */
final class Taps {
  private final int[] starts;
  private int[] offsets = new int[16];
  private double[] weights = new double[16];
  private int points;
  private int size;

  Taps(int capacity) {
    starts = new int[capacity + 1];
  }

  void clear() {
    points = 0;
    size = 0;
  }

  /** Adds a tap to the point being built. */
  void add(int offset, double weight) {
    if (size == offsets.length) {
      int grown = Expect.product(size, 2);
      offsets = Arrays.copyOf(offsets, grown);
      weights = Arrays.copyOf(weights, grown);
    }
    offsets[size] = offset;
    weights[size++] = weight;
  }

  /** Adds every combination of one tap from each point of {@code axes}, which are one an axis. */
  void addProduct(Taps axes, double weight) {
    addProduct(axes, 0, 0, weight);
  }

  private void addProduct(Taps axes, int axis, int offset, double weight) {
    if (axis == axes.points) {
      add(offset, weight);
      return;
    }
    for (int tap = axes.start(axis); tap < axes.end(axis); tap++) {
      addProduct(axes, axis + 1, offset + axes.offsets[tap], weight * axes.weights[tap]);
    }
  }

  /** Scales the weights of the point being built so that they sum to one. */
  void normalize() {
    double total = 0;
    for (int tap = starts[points]; tap < size; tap++) {
      total += weights[tap];
    }
    for (int tap = starts[points]; tap < size && total != 0; tap++) {
      weights[tap] /= total;
    }
  }

  void endPoint() {
    starts[++points] = size;
  }

  int start(int point) {
    return starts[point];
  }

  int end(int point) {
    return starts[point + 1];
  }

  int offset(int tap) {
    return offsets[tap];
  }

  double weight(int tap) {
    return weights[tap];
  }

  /** Writes each point's weighted sum over one plane of {@code x} to consecutive elements. */
  void gather(NdArray x, int plane, NdArray y, int at) {
    if (x.type() == DataType.FLOAT32) {
      gather(x.floats(), plane, y.floats(), at);
      return;
    }
    for (int point = 0; point < points; point++) {
      double sum = 0;
      for (int tap = starts[point]; tap < starts[point + 1]; tap++) {
        sum += weights[tap] * x.getDouble(plane + offsets[tap]);
      }
      y.setDouble(at + point, sum);
    }
  }

  private void gather(float[] x, int plane, float[] y, int at) {
    for (int point = 0; point < points; point++) {
      double sum = 0;
      for (int tap = starts[point]; tap < starts[point + 1]; tap++) {
        sum += weights[tap] * x[plane + offsets[tap]];
      }
      y[at + point] = (float) sum;
    }
  }
}
