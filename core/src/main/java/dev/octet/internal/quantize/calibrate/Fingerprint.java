package dev.octet.internal.quantize.calibrate;

import dev.octet.internal.ir.Attribute;
import dev.octet.internal.ir.Constant;
import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.ModelDef;
import dev.octet.internal.ir.Node;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.TreeMap;
import java.util.zip.CRC32C;

/** Tells saved statistics of one model from those of another, or of the same with other weights. */
public final class Fingerprint {
  private Fingerprint() {}

  public static String of(ModelDef model) {
    CRC32C checksum = new CRC32C();
    add(model.graph(), checksum);
    return HexFormat.of().toHexDigits((int) checksum.getValue());
  }

  private static void add(Graph graph, CRC32C checksum) {
    for (Constant constant : new TreeMap<>(graph.initializers()).values()) {
      add(constant, checksum);
    }
    for (Node node : graph.nodes()) {
      checksum.update(
          (node.type() + node.inputs() + node.outputs()).getBytes(StandardCharsets.UTF_8));
      for (Attribute attribute : new TreeMap<>(node.attributes()).values()) {
        if (attribute.value() instanceof Graph subgraph) {
          add(subgraph, checksum);
        } else if (attribute.value() instanceof Constant constant) {
          add(constant, checksum);
        }
      }
    }
  }

  private static void add(Constant constant, CRC32C checksum) {
    if (constant.type().isFloat()) {
      ByteBuffer bytes = ByteBuffer.allocate(1 << 16);
      float[] values = constant.load().toFloatArray();
      for (int from = 0; from < values.length; from += bytes.capacity() / Float.BYTES) {
        int count = Math.min(values.length - from, bytes.capacity() / Float.BYTES);
        bytes.asFloatBuffer().put(values, from, count);
        checksum.update(bytes.array(), 0, count * Float.BYTES);
      }
    }
  }
}
