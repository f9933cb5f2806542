package dev.octet.internal.vector.generator;

import dev.octet.internal.kernel.micro.Formula;
import dev.octet.internal.kernel.micro.MicroKernel;
import dev.octet.internal.kernel.micro.PassKernel;
import dev.octet.internal.vector.generator.Code.Element;
import dev.octet.internal.vector.generator.Code.Value;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A pass: a loop down the rows, around a {@link Formula} from {@link Formulas}. Two vectors side by
 * side share the counting and addressing, which are half of a short formula's instructions.
 *
 * @param in the element type of each array: {@code byte}, {@code int} or {@code float}
 * @param other empty if the formula has one operand
 */
record PassTemplate(Formula formula, String in, String other, String out) implements Template {
  /** These take one vector after the other. Beside their arithmetic, the counting costs little. */
  private static final Set<Formula> LONG =
      EnumSet.of(
          Formula.QUANTIZE,
          Formula.DIVIDE,
          Formula.PRELU,
          Formula.SILU,
          Formula.SIGMOID,
          Formula.TANH,
          Formula.ERF_START,
          Formula.ERF,
          Formula.GELU);

  @Override
  public String name() {
    return Generator.camelCase(formula) + "Pass";
  }

  @Override
  public String summary() {
    return "The pass for {@code Formula." + formula + "}.";
  }

  @Override
  public Class<? extends MicroKernel> base() {
    return PassKernel.class;
  }

  @Override
  public String key() {
    return formula.name();
  }

  @Override
  public String parameters() {
    return "Pass pass, int column, int count, int rows, Object inArray, int inAt, int inStep, Object otherArray,"
        + " int otherAt, int otherStep, Object outArray, int outAt, int outStep";
  }

  @Override
  public List<String> warmUpArguments() {
    return Stream.of("LANES", "2 * LANES")
        .map(
            count ->
                "s.pass, 0, %s, n * n, s.%ss, 0, 0, s.%ss, 0, 0, s.%ss, 2 * LANES, 0"
                    .formatted(count, in, other.isEmpty() ? in : other, out))
        .toList();
  }

  @Override
  public Code body() {
    if (LONG.contains(formula)) {
      return loop(
          new Code(
              "rows",
              "if (count > LANES) {",
              "  run(pass, column + LANES, LANES, rows, inArray, inAt + LANES, inStep, otherArray, otherAt + LANES,",
              "      otherStep, outArray, outAt + LANES, outStep);",
              "}"),
          "column");
    }
    return loop(
        new Code(
            "rows",
            "if (count <= LANES) {",
            "  single(pass, column, count, rows, inArray, inAt, inStep, otherArray, otherAt, otherStep, outArray,",
            "      outAt, outStep);",
            "  return;",
            "}"),
        "column",
        "column + LANES");
  }

  @Override
  public Map<String, Code> helpers() {
    return LONG.contains(formula) ? Map.of() : Map.of("single", loop(new Code("rows"), "column"));
  }

  /** Takes the first column of each vector in a row. */
  private Code loop(Code code, String... columns) {
    code.first("%1$s[] in = (%1$s[]) inArray;", in);
    code.first("%1$s[] out = (%1$s[]) outArray;", out);
    code.first("int from = inAt;");
    code.first("int to = outAt;");
    if (!other.isEmpty()) {
      code.first("%1$s[] other = (%1$s[]) otherArray;", other);
      code.first("int beside = otherAt;");
    }
    code.open(
        "for (int left = rows; left > 0; left--, from += inStep, to += outStep%s)",
        other.isEmpty() ? "" : ", beside += otherStep");
    List<Value> results = new ArrayList<>();
    for (int i = 0; i < columns.length; i++) {
      Value x = load(code, in, "in", Code.plus("from", i, "LANES"));
      Value operand =
          other.isEmpty() ? x : load(code, other, "other", Code.plus("beside", i, "LANES"));
      results.add(new Formulas(code, columns[i]).apply(formula, x, operand));
    }
    for (int i = 0; i < columns.length; i++) {
      if (out.equals("byte")) {
        results.get(i).storeBytes("out", Code.plus("to", i, "LANES"));
      } else {
        results.get(i).store("out", Code.plus("to", i, "LANES"));
      }
    }
    code.close();
    return code;
  }

  private static Value load(Code code, String type, String array, String index) {
    return type.equals("byte")
        ? code.loadBytes(array, index)
        : code.load(type.equals("int") ? Element.INT : Element.FLOAT, array, index);
  }
}
