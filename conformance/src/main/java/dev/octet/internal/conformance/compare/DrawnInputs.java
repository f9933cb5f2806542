package dev.octet.internal.conformance.compare;

import static dev.octet.DataType.BOOL;

import dev.octet.DataType;
import dev.octet.Limits;
import dev.octet.Model;
import dev.octet.Tensor;
import dev.octet.internal.Bridge;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tools.RandomInputs;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.IntUnaryOperator;

/** Draws inputs that vary with a seed, at the shapes that {@code octet bench} would use. */
public final class DrawnInputs {
  private DrawnInputs() {}

  /**
   * Draws every input that has no default.
   *
   * @param shapes the shapes of some inputs
   * @param given inputs to take as they are
   */
  public static Map<String, Tensor> draw(
      Model model, Map<String, long[]> shapes, Map<String, Tensor> given, long seed) {
    Map<String, long[]> known = new HashMap<>(shapes);
    given.forEach((name, value) -> known.put(name, value.shape()));
    Random random = new Random(seed);
    Map<String, Tensor> inputs = new LinkedHashMap<>();
    for (Map.Entry<String, Tensor> input :
        RandomInputs.of(model, known, Limits.defaults()).entrySet()) {
      NdArray values = Bridge.array(input.getValue()).copy();
      IntUnaryOperator integers =
          integers(input.getKey().toLowerCase(Locale.ROOT), values.type(), random);
      for (int i = 0; i < values.count(); i++) {
        values.setDouble(
            i, values.type().isFloat() ? random.nextGaussian() : integers.applyAsInt(i));
      }
      inputs.put(input.getKey(), Bridge.tensor(values));
    }
    inputs.putAll(given);
    return inputs;
  }

  /** Wide integers are usually indices, which must stay inside their tables. */
  private static IntUnaryOperator integers(String name, DataType type, Random random) {
    if (name.contains("mask")) {
      return index -> index == 0 || random.nextInt(8) > 0 ? 1 : 0;
    }
    if (type == BOOL || name.contains("type") || name.contains("segment")) {
      return index -> random.nextInt(2);
    }
    return index -> random.nextInt(type.bits() <= Byte.SIZE ? 256 : 100);
  }
}
