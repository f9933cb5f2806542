package dev.octet.internal.quantize.calibrate;

import dev.octet.DataType;
import dev.octet.internal.ir.Attribute;
import dev.octet.internal.ir.Constant;
import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.ModelDef;
import dev.octet.internal.ir.Node;
import dev.octet.internal.tensor.NdArray;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.TreeMap;
import java.util.zip.CRC32C;

/**
 * Tells saved statistics of one model from those of another, or of the same with other weights.
 * Users store the result in their files, so it must never change.
 */
public final class Fingerprint {
  private static final int CHUNK = 1 << 14;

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
      add(node.type() + node.inputs() + node.outputs(), checksum);
      new TreeMap<>(node.attributes())
          .forEach(
              (name, attribute) -> {
                add(name, checksum);
                add(attribute, checksum);
              });
    }
  }

  private static void add(Attribute attribute, CRC32C checksum) {
    Object value = attribute.value();
    if (value instanceof Graph subgraph) {
      add(subgraph, checksum);
    } else if (value instanceof Constant constant) {
      add(constant, checksum);
    } else if (value instanceof Float number) {
      // JDKs differ in how they print floats.
      add(Constant.of(NdArray.scalar(DataType.FLOAT32, number)), checksum);
    } else if (value instanceof float[] numbers) {
      add(Constant.of(NdArray.ofFloats(numbers, numbers.length)), checksum);
    } else if (value instanceof long[] numbers) {
      add(Arrays.toString(numbers), checksum);
    } else if (value instanceof String[] texts) {
      add(Arrays.toString(texts), checksum);
    } else if (value instanceof Long || value instanceof String) {
      add(value.toString(), checksum);
    }
  }

  private static void add(String text, CRC32C checksum) {
    checksum.update(text.getBytes(StandardCharsets.UTF_8));
  }

  private static void add(Constant constant, CRC32C checksum) {
    add(Arrays.toString(constant.shape().dims()), checksum);
    if (!constant.type().isFloat()
        && !constant.type().isInteger()
        && constant.type() != DataType.BOOL) {
      return;
    }
    if (constant.type().isInteger() && constant.type().bits() > Short.SIZE) {
      addWhole(constant.load(), checksum);
      return;
    }
    float[] values = constant.load().toFloatArray();
    ByteBuffer bytes = ByteBuffer.allocate(Math.min(values.length, CHUNK) * Float.BYTES);
    for (int from = 0; from < values.length; from += CHUNK) {
      int count = Math.min(values.length - from, CHUNK);
      bytes.asFloatBuffer().put(values, from, count);
      checksum.update(bytes.array(), 0, count * Float.BYTES);
    }
  }

  /** Floats would round large integers together. */
  private static void addWhole(NdArray integers, CRC32C checksum) {
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES);
    for (int i = 0; i < integers.count(); i++) {
      checksum.update(bytes.putLong(0, integers.getLong(i)).array());
    }
  }
}
