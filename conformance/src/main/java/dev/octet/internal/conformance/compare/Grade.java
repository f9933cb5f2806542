package dev.octet.internal.conformance.compare;

import dev.octet.Model;
import dev.octet.internal.Bridge;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;

/** How near an operator's float32 results are to ONNX Runtime's. The strictest comes first. */
public enum Grade {
  EXACT("Bit-exact", 0),
  RELATIVE("8 ULPs", 8),
  ABSOLUTE("8 ULPs of max(abs(y), 1)", 8),
  PEAK("64 ULPs of the peak", 64);

  private static final Map<Grade, String> OPERATORS =
      Map.of(
          RELATIVE,
          "Acos Acosh Asin Asinh Atan Atanh Cos Cosh Exp Log Sin Sinh Softplus Tan",
          ABSOLUTE,
          "Celu Elu LogSoftmax Mish Selu",
          PEAK,
          "InstanceNormalization ReduceL2");

  private final String label;
  private final int ulps;

  Grade(String label, int ulps) {
    this.label = label;
    this.ulps = ulps;
  }

  public static Grade of(String operator) {
    return Arrays.stream(values())
        .filter(
            grade ->
                Arrays.asList(OPERATORS.getOrDefault(grade, "").split("\\s+")).contains(operator))
        .findFirst()
        .orElse(EXACT);
  }

  /** Returns the loosest grade among a model's operators. */
  public static Grade of(Model model) {
    return Bridge.definition(model).graph().allNodes().stream()
        .map(node -> of(node.type()))
        .max(Comparator.naturalOrder())
        .orElse(EXACT);
  }

  /** Returns the error in the unit that this grade bounds. */
  public double error(Deviation deviation) {
    return switch (this) {
      case EXACT, RELATIVE -> deviation.ulps();
      case ABSOLUTE -> deviation.unitUlps();
      case PEAK -> deviation.peakUlps();
    };
  }

  public boolean allows(Deviation deviation) {
    return this == EXACT ? deviation.isNone() : error(deviation) <= ulps;
  }

  @Override
  public String toString() {
    return label;
  }
}
