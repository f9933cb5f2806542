package dev.octet.internal.vector.generator;

import static dev.octet.internal.vector.generator.Code.Element.FLOAT;
import static dev.octet.internal.vector.generator.Code.Element.INT;

import dev.octet.internal.kernel.micro.Formula;
import dev.octet.internal.vector.generator.Code.Value;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Each {@link Formula} as vector operations. Limits are taken on the bits as ints wherever that
 * gives the same result, since Java's minimum and maximum of floats, and a blend, take several
 * instructions.
 *
 * @param column names the vector's first column
 */
record Formulas(Code code, String column) {
  private static final String BASE = "Rounding.ROUNDER_BITS + Rounding.NAN_SHIFT";

  Value apply(Formula formula, Value x, Value other) {
    return switch (formula) {
      case REQUANTIZE -> round(scaled(x, true));
      case REQUANTIZE_FLOATS -> round(scaled(x, false));
      case ROUND_TRIP -> dequantize(steps(round(scaled(x, true))));
      case ROUND_TRIP_FLOATS -> dequantize(steps(round(scaled(x, false))));
      case RESCALE -> shifted(scaled(x, true));
      case RESCALE_FLOATS -> shifted(scaled(x, false));
      case DEQUANTIZE -> dequantize(x.op("and", "pass.mask").sub("pass.inputZeroPoint").toFloats());
      case AFFINE -> affine(x);
      case QUANTIZE -> round(affine(x).op("div", "pass.scale"));
      case QUANTIZE_BY_RECIPROCAL -> round(quotient(affine(x)));
      case ADD_BYTES ->
          round(
              x.fma(
                  "pass.gamma",
                  other
                      .op("and", "pass.mask")
                      .toFloats()
                      .fma("pass.beta", x.fma("pass.alpha", "pass.scale"))));
      case TO_INTS -> toInts(x).add(other.op("and", "pass.mask"));
      case CLAMP -> clamp(shifted(x), "pass.alpha", "pass.beta");
      case RECTIFY -> limit(shifted(x), "-0f", "pass.beta").add("0f");
      case ADD -> shifted(x).add(other);
      case SUBTRACT -> shifted(x).sub(other);
      case MULTIPLY -> shifted(x).mul(other);
      case DIVIDE -> shifted(x).op("div", other);
      case PRELU -> prelu(shifted(x), other);
      case LEAKY_RELU -> leakyRelu(shifted(x));
      case HARD_SWISH -> hardSwish(shifted(x));
      case SILU -> silu(shifted(x));
      case ERF_START -> erfStart(shifted(x).mul("pass.alpha"));
      case ERF -> erf(shifted(x), other);
      case GELU -> gelu(shifted(x), other);
      case SIGMOID -> sigmoid(shifted(x));
      case TANH -> tanh(shifted(x));
    };
  }

  private Value perColumn(String field) {
    // The JIT always inlines an accessor. Any other call would spill every vector loaded so far.
    return code.loadFirst(
        FLOAT,
        "pass.%s.values()".formatted(field),
        "pass.%1$s.offset() + (%2$s & pass.%1$s.mask())".formatted(field, column));
  }

  private Value shifted(Value x) {
    return x.add(perColumn("addend"));
  }

  private Value affine(Value x) {
    return shifted(x.mul(perColumn("factor"))).mul(perColumn("lastFactor"));
  }

  private Value scaled(Value sum, boolean isInt) {
    Value bias = code.loadFirst(INT, "pass.biases", column);
    // Floats hold a bias without its last seven bits, and the sum with them, so only the total
    // rounds.
    Value biased =
        isInt
            ? sum.add(bias).toFloats()
            : sum.add(code.floatsFirst(bias, "0x7F")).add(code.floatsFirst(bias, "~0x7F"));
    return biased.mul(code.loadFirst(FLOAT, "pass.multipliers", column));
  }

  /** Returns the level plus a base whose low byte is zero. */
  private Value round(Value steps) {
    return steps
        .add("Rounding.ROUNDER")
        .as(INT)
        .add("Rounding.NAN_SHIFT + pass.zeroPoint")
        .op("max", BASE + " + pass.min")
        .op("min", BASE + " + pass.min + 0xFF");
  }

  /** An estimate that overflowed would give NaN, which is right only for a negative one. */
  private Value quotient(Value x) {
    Value estimate = x.mul("pass.alpha").as(INT).op("min", bits("Rounding.ROUNDER")).as(FLOAT);
    return estimate.fma("-pass.scale", x).fma("pass.alpha", estimate);
  }

  /** Read as a float, what {@link #round} gives counts in twos. */
  private static Value steps(Value level) {
    return level
        .as(FLOAT)
        .fma("0.5f", "Float.intBitsToFloat(" + BASE + " + pass.inputZeroPoint) * -0.5f");
  }

  private Value dequantize(Value steps) {
    return shifted(steps.mul("pass.scale").mul(perColumn("factor")));
  }

  /** One rounder reaches only 2^22, so a coarser one first takes out the multiples of 256. */
  private Value toInts(Value x) {
    String coarse = "Rounding.ROUNDER * 256";
    Value high = x.add(coarse);
    Value low = x.sub(high.sub(coarse)).add("Rounding.ROUNDER");
    return high.as(INT)
        .shift("LSHL", Byte.SIZE)
        .add(low.as(INT))
        .sub(
            "(Float.floatToRawIntBits(%s) << Byte.SIZE) + Rounding.ROUNDER_BITS".formatted(coarse));
  }

  private Value clamp(Value x, String least, String greatest) {
    return atMost(atLeast(x, least), greatest);
  }

  /** Clamps between a negative bound and a positive one, as {@code FloatBits} explains. */
  private static Value limit(Value x, String least, String greatest) {
    return x.as(INT)
        .add("FloatBits.POSITIVE_LAST")
        .op("min", bits(greatest) + " + FloatBits.POSITIVE_LAST")
        .add("FloatBits.NEGATIVE_LAST - FloatBits.POSITIVE_LAST")
        .op("min", bits(least) + " + FloatBits.NEGATIVE_LAST")
        .sub("FloatBits.NEGATIVE_LAST")
        .as(FLOAT);
  }

  /** This and the next keep NaN. */
  private Value atLeast(Value x, String least) {
    Value bound = code.constant(FLOAT, least);
    return x.unless(x, "LT", bound, bound);
  }

  private Value atMost(Value x, String greatest) {
    Value bound = code.constant(FLOAT, greatest);
    return x.unless(x, "GT", bound, bound);
  }

  private Value sigmoid(Value x) {
    Value limited = limit(x, "-Sigmoid.LIMIT", "Sigmoid.LIMIT");
    return atLeast(logistic(limited, limited.mul(limited)), "0f");
  }

  private Value logistic(Value x, Value square) {
    Value odd = polynomial(square, "Sigmoid.", "P9 P7 P5 P3 P1").mul(x);
    return odd.op("div", polynomial(square, "Sigmoid.", "Q10 Q8 Q6 Q4 Q2 Q0")).add("0.5f");
  }

  private Value tanh(Value x) {
    Value limited = limit(x, "-Tanh.LIMIT", "Tanh.LIMIT");
    Value square = limited.mul(limited);
    Value odd = polynomial(square, "Tanh.", "P13 P11 P9 P7 P5 P3 P1").mul(limited);
    return odd.op("div", polynomial(square, "Tanh.", "Q6 Q4 Q2 Q0"));
  }

  /** The sign bit chooses; of the two terms one is a zero, whose sign counts too. */
  private Value prelu(Value x, Value slope) {
    Value bits = x.as(INT);
    Value isNegative = bits.shift("ASHR", Integer.SIZE - 1);
    Value below = bits.op("and", isNegative);
    Value above = bits.xor(below).op("or", isNegative.op("and", "Integer.MIN_VALUE"));
    return above.as(FLOAT).add(slope.mul(below.as(FLOAT)));
  }

  private Value leakyRelu(Value x) {
    return x.mul("pass.alpha").unless(x, "GE", code.constant(FLOAT, "0f"), x);
  }

  /**
   * Here and below, a NaN may become a number in the gate, since the last product brings it back.
   */
  private Value hardSwish(Value x) {
    Value gate = x.mul("pass.alpha").add("pass.beta").as(INT).op("max", "0").op("min", bits("1f"));
    return x.mul(gate.as(FLOAT));
  }

  private Value silu(Value x) {
    Value size = size(x, "Sigmoid.LIMIT");
    Value gate = logistic(withSign(size, x), size.as(FLOAT).mul(size.as(FLOAT)));
    return x.mul(gate.as(INT).op("max", "0").as(FLOAT));
  }

  private Value erfStart(Value x) {
    Value size = size(x, "Erf.LIMIT");
    Value a = size.as(FLOAT);
    Value near = polynomial(a.mul(a), "Erf.NEAR", "5 4 3 2 1 0").fma(a, a).as(INT);
    Value exponent =
        polynomial(a, "Erf.FAR", "6 5 4 3 2 1 0").fma(a, a).as(INT).op("or", "Integer.MIN_VALUE");
    return choose(code.constant(INT, bits("Erf.SPLIT")).sub(size), exponent, near).as(FLOAT);
  }

  private Value erf(Value x, Value start) {
    return withSign(erfSize(start), x).unless(x, "NE", x, x);
  }

  private Value gelu(Value x, Value start) {
    return x.mul("0.5f").mul(withSign(erfSize(start), x).add("1f"));
  }

  /** Returns the first ints where the test is negative, and otherwise the second. */
  private static Value choose(Value test, Value first, Value second) {
    return second.xor(second.xor(first).op("and", test.shift("ASHR", Integer.SIZE - 1)));
  }

  private Value erfSize(Value exponent) {
    Value rounded = exponent.fma("FloatFunctions.LOG2_E", "Rounding.ROUNDER");
    Value whole = rounded.sub("Rounding.ROUNDER");
    Value rest =
        whole.fma(
            "FloatFunctions.MINUS_LN2_LOW", whole.fma("FloatFunctions.MINUS_LN2_HIGH", exponent));
    Value series = polynomial(rest, "Erf.EXP", "6 5 4 3 2").fma(rest, "1f").fma(rest, "1f");
    Value power = rounded.as(INT).shift("LSHL", 23).add(bits("1f")).as(FLOAT);
    Value far = code.constant(FLOAT, "1f").sub(series.mul(power)).as(INT);
    return choose(exponent.as(INT), far, exponent.as(INT));
  }

  private static String bits(String number) {
    return "Float.floatToRawIntBits(" + number + ")";
  }

  /** Returns the bits of a magnitude, up to a limit. */
  private static Value size(Value x, String limit) {
    return x.as(INT).op("and", "Integer.MAX_VALUE").op("min", bits(limit));
  }

  private static Value withSign(Value size, Value x) {
    return size.op("or", x.as(INT).op("and", "Integer.MIN_VALUE")).as(FLOAT);
  }

  /** Horner's rule, from the highest coefficient down. */
  private Value polynomial(Value x, String prefix, String coefficients) {
    List<String> names =
        Pattern.compile(" ").splitAsStream(coefficients).map(name -> prefix + name).toList();
    Value sum = x.fma(names.get(0), names.get(1));
    for (String name : names.subList(2, names.size())) {
      sum = sum.fma(x, name);
    }
    return sum;
  }
}
