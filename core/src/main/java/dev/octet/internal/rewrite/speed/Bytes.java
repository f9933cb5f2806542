package dev.octet.internal.rewrite.speed;

import dev.octet.DataType;
import dev.octet.internal.rewrite.GraphView;

/** The test that the rewrites of 8-bit steps share. */
final class Bytes {
  private Bytes() {}

  static boolean isByte(String value, GraphView graph) {
    DataType type = graph.fact(value).type();
    return type == DataType.UINT8 || type == DataType.INT8;
  }
}
