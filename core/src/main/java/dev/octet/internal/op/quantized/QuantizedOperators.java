package dev.octet.internal.op.quantized;

import dev.octet.internal.op.Definition;
import java.util.List;

/** Operators that quantize, dequantize or compute on quantized tensors. */
public final class QuantizedOperators {
  private QuantizedOperators() {}

  public static List<Definition> definitions() {
    return List.of();
  }
}
