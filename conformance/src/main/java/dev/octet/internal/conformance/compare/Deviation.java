package dev.octet.internal.conformance.compare;

import static dev.octet.DataType.FLOAT32;

import dev.octet.Tensor;
import dev.octet.internal.Bridge;
import dev.octet.internal.tensor.NdArray;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * How far one set of outputs is from another.
 *
 * @param ulps the largest error in units in the last place of the expected element
 * @param unitUlps the same, counting elements below 1 as 1
 * @param peakUlps the largest error in units in the last place of the tensor's largest element
 * @param description the first difference; empty if every bit is equal
 */
public record Deviation(double ulps, double unitUlps, double peakUlps, String description) {
  public static final Deviation NONE = new Deviation(0, 0, 0, "");

  public static Deviation total(String description) {
    double infinite = Double.POSITIVE_INFINITY;
    return new Deviation(infinite, infinite, infinite, description);
  }

  public static Deviation between(Map<String, Tensor> expected, Map<String, Tensor> actual) {
    Deviation worst = NONE;
    for (Map.Entry<String, Tensor> output : expected.entrySet()) {
      String name = "'" + output.getKey() + "'";
      Tensor found = actual.get(output.getKey());
      worst =
          worst.max(
              found == null
                  ? total(name + " is missing")
                  : between(name, Bridge.array(output.getValue()), Bridge.array(found)));
    }
    return worst;
  }

  private static Deviation between(String name, NdArray expected, NdArray actual) {
    if (expected.type() != actual.type() || !expected.shape().equals(actual.shape())) {
      return total("%s is %s instead of %s".formatted(name, actual, expected));
    }
    int[] differing =
        IntStream.range(0, expected.count()).filter(i -> !same(expected, actual, i)).toArray();
    if (differing.length == 0) {
      return NONE;
    }
    String description =
        "%s of %s values of %s differ; element %s is %s instead of %s"
            .formatted(
                differing.length,
                expected.count(),
                name,
                differing[0],
                text(actual, differing[0]),
                text(expected, differing[0]));
    return expected.type().isFloat()
        ? measure(expected, actual, differing, description)
        : total(description);
  }

  private static Deviation measure(
      NdArray expected, NdArray actual, int[] differing, String description) {
    double ulps = 0;
    double unitUlps = 0;
    double largest = 0;
    for (int i : differing) {
      double error = Math.abs(expected.getDouble(i) - actual.getDouble(i));
      if (!Double.isFinite(error)) {
        return total(description);
      }
      float magnitude = Math.abs((float) expected.getDouble(i));
      ulps = Math.max(ulps, error / Math.ulp(magnitude));
      unitUlps = Math.max(unitUlps, error / Math.ulp(Math.max(magnitude, 1f)));
      largest = Math.max(largest, error);
    }
    return new Deviation(ulps, unitUlps, largest / Math.ulp((float) peak(expected)), description);
  }

  private static boolean same(NdArray expected, NdArray actual, int index) {
    return expected.type().isFloat()
        ? Double.compare(expected.getDouble(index), actual.getDouble(index)) == 0
        : expected.getLong(index) == actual.getLong(index);
  }

  private static double peak(NdArray array) {
    return IntStream.range(0, array.count())
        .mapToDouble(i -> Math.abs(array.getDouble(i)))
        .filter(Double::isFinite)
        .max()
        .orElse(0);
  }

  private static String text(NdArray array, int index) {
    if (array.type() == FLOAT32) {
      return Float.toString(array.floats()[index]);
    }
    return array.type().isFloat()
        ? Double.toString(array.getDouble(index))
        : Long.toString(array.getLong(index));
  }

  public boolean isNone() {
    return description.isEmpty();
  }

  /** Returns the larger errors of the two, and the earlier description. */
  public Deviation max(Deviation other) {
    return new Deviation(
        Math.max(ulps, other.ulps),
        Math.max(unitUlps, other.unitUlps),
        Math.max(peakUlps, other.peakUlps),
        isNone() ? other.description : description);
  }

  @Override
  public String toString() {
    if (isNone()) {
      return "the same bits";
    }
    return Double.isFinite(ulps)
        ? String.format(
            Locale.ROOT, "%s (at most %.3g ULPs, %.3g of the peak's)", description, ulps, peakUlps)
        : description;
  }
}
