package dev.octet.internal.quantize.write;

import java.util.List;

/** The names of a quantized value, its scale and its zero point in the graph being written. */
record Operand(String values, String scale, String zeroPoint) {
  List<String> names() {
    return List.of(values, scale, zeroPoint);
  }

  Operand withValues(String other) {
    return new Operand(other, scale, zeroPoint);
  }
}
