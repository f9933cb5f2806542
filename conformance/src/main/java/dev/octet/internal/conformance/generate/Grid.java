package dev.octet.internal.conformance.generate;

import dev.octet.DataType;
import dev.octet.internal.tensor.NdArray;

/** A scale and a zero point that the model stores. */
record Grid(DataType type, NdArray scales, String scale, String zeroPoint) {
  static Grid of(Builder b, NdArray scales, NdArray zeroPoints) {
    return new Grid(zeroPoints.type(), scales, b.constant(scales), b.constant(zeroPoints));
  }

  static Grid near(Builder b, DataType type, double scale, int... shape) {
    return of(b, b.values.scales(scale, shape), b.values.zeroPoints(type, shape));
  }

  /** For weights. ONNX Runtime's QLinearConv wants the same zero point in every channel. */
  static Grid evenlyCentred(Builder b, DataType type, double scale, int... shape) {
    double zeroPoint = b.values.zeroPoints(type).getDouble(0);
    return of(b, b.values.scales(scale, shape), Values.filled(type, shape, i -> zeroPoint));
  }

  float step() {
    return scales.floats()[0];
  }
}
