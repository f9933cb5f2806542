package dev.octet.internal.vector.generator;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The body of one kernel, written one vector operation at a time. The rules that keep C2 from
 * allocating vectors live here:
 *
 * <ul>
 *   <li>Every vector is cast to its exact class before it meets a method, as receiver or operand.
 *       The cast costs no instruction. Without it C2 needs a profile of the Vector API, or must
 *       have inlined the operation before already, which it puts off in a long method.
 *   <li>Kernels stay small. C1 inlines every load, cast and store; if that runs it out of
 *       registers, a kernel that it has once compiled without a profile never reaches C2. {@code
 *       CompilationTest} fails for a kernel so large.
 *   <li>No conversion or integer arithmetic lies at the {@link InliningCutoff}.
 *   <li>No vector is passed to a method of ours, which C2 might not inline.
 *   <li>Scalars become vectors before the loops, through the same casts.
 *   <li>The kernel begins with the shared test for an empty call, which its warm-up relies on.
 *   <li>There are no masked loads or stores, and bytes at 128 bits go through an int, since no
 *       species has 32 bits.
 * </ul>
 */
@SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
final class Code {
  /** Opens the branch that stands in for a conversion of bytes at 128 bits. */
  static final String NARROW = "if (LANES == Integer.BYTES)";

  /** An element type, with the names that {@code Species} has for it. */
  enum Element {
    SHORT("Short"),
    INT("Int"),
    FLOAT("Float"),
    DOUBLE("Double");

    private final String word;

    Element(String word) {
      this.word = word;
    }

    String vector() {
      return word + "Vector";
    }

    String species() {
      return name() + "S";
    }

    String array() {
      return word.toLowerCase(Locale.ROOT) + "[]";
    }
  }

  private final List<String> prologue = new ArrayList<>();
  private final List<String> body = new ArrayList<>();
  private final Map<String, Value> invariants = new HashMap<>();
  private int depth;
  private int values;

  /** A vector in a local variable. */
  final class Value {
    private final Element type;
    private final String name;
    private final boolean isExact;

    private Value(Element type, String name, boolean isExact) {
      this.type = type;
      this.name = name;
      this.isExact = isExact;
    }

    /** Calls a method of the Vector API that gives the same type. Strings stand for scalars. */
    Value op(String method, Object... operands) {
      return declare(type, call(method, operands), false);
    }

    private String call(String method, Object... operands) {
      return Arrays.stream(operands)
          .map(operand -> operand instanceof String scalar ? constant(type, scalar) : operand)
          .map(Object::toString)
          .collect(Collectors.joining(", ", this + "." + method + "(", ")"));
    }

    Value add(Object other) {
      return op("add", other);
    }

    Value sub(Object other) {
      return op("sub", other);
    }

    Value mul(Object other) {
      return op("mul", other);
    }

    Value fma(Object factor, Object addend) {
      return op("fma", factor, addend);
    }

    Value shift(String operator, Object bits) {
      return let(type, "%s.lanewise(VectorOperators.%s, %s)".formatted(this, operator, bits));
    }

    Value xor(Value other) {
      return let(type, "%s.lanewise(VectorOperators.XOR, %s)".formatted(this, other));
    }

    /** Returns {@code other} in the lanes where {@code test} compares so with {@code bound}. */
    Value unless(Value test, String comparison, Value bound, Value other) {
      return let(
          type,
          "%s.blend(%s, %s.compare(VectorOperators.%s, %s))"
              .formatted(this, other, test, comparison, bound));
    }

    /** Returns the same bits as another type. */
    Value as(Element other) {
      return let(other, "%s.reinterpretAs%ss()".formatted(this, other.word));
    }

    Value toFloats() {
      return let(Element.FLOAT, this + ".convert(VectorOperators.I2F, 0)");
    }

    /** Returns an accumulator that starts from this value. */
    Value carried(String accumulator) {
      line("%s %s = %s;", type.vector(), accumulator, name);
      return new Value(type, accumulator, false);
    }

    /** Makes this accumulator the result of an operation on another value. */
    void become(Value receiver, String method, Object... operands) {
      line("%s = %s;", name, receiver.call(method, operands));
    }

    void store(String array, String index) {
      line("%s.intoArray(%s, %s);", this, array, index);
    }

    /** Stores the low byte of each int. */
    void storeBytes(String array, String index) {
      open(NARROW);
      line(
          "int word = INT.cast(INT.cast(%s.and(LOW_BYTES)).lanewise(VectorOperators.LSHL, BYTE_PLACES))",
          this);
      line("    .reduceLanes(VectorOperators.ADD);");
      line("WORDS.set(%s, %s, word);", array, index);
      otherwise();
      line(
          "FEW.cast(%s.convertShape(VectorOperators.I2B, FEW_BYTES, 0)).intoArray(%s, %s);",
          this, array, index);
      close();
    }

    @Override
    public String toString() {
      return isExact ? name : type + ".cast(" + name + ")";
    }
  }

  /**
   * Begins a kernel whose work is counted by the given parameter.
   *
   * @param handOver calls of other kernels, which empty calls must reach too
   */
  Code(String size, String... handOver) {
    prologue.addAll(List.of(handOver));
    prologue.add("if (KernelWarmUp.isEmpty(" + size + ")) {");
    prologue.add("  return;");
    prologue.add("}");
  }

  /** Adds a statement before all loops. */
  void first(String format, Object... arguments) {
    prologue.add(format.formatted(arguments));
  }

  void line(String format, Object... arguments) {
    body.add("  ".repeat(depth) + format.formatted(arguments));
  }

  void open(String format, Object... arguments) {
    line(format + " {", arguments);
    depth++;
  }

  void otherwise() {
    depth--;
    open("} else");
  }

  void close() {
    depth--;
    line("}");
  }

  private Value let(Element type, String expression) {
    return declare(type, "%s.cast(%s)".formatted(type, expression), true);
  }

  private Value declare(Element type, String expression, boolean isExact) {
    Value value = new Value(type, "v" + values++, isExact);
    line("%s %s = %s;", type.vector(), value.name, expression);
    return value;
  }

  private Value invariant(Element type, String expression) {
    return invariants.computeIfAbsent(
        expression,
        unused -> {
          Value value = new Value(type, "c" + invariants.size(), true);
          first("%s %s = %s.cast(%s);", type.vector(), value, type, expression);
          return value;
        });
  }

  /** Returns a scalar that no loop changes, in every lane. */
  Value constant(Element type, String scalar) {
    return invariant(type, "%s.broadcast(%s, %s)".formatted(type.vector(), type.species(), scalar));
  }

  /** Loads a vector that no loop changes. */
  Value loadFirst(Element type, String array, String index) {
    return invariant(type, "%s.fromArray(%s, %s)".formatted(type.species(), array, index));
  }

  /** Returns ints that no loop changes as floats, without the bits outside a mask. */
  Value floatsFirst(Value ints, String mask) {
    return invariant(
        Element.FLOAT,
        "INT.cast(%s.and(%s)).convert(VectorOperators.I2F, 0)"
            .formatted(ints, constant(Element.INT, mask)));
  }

  Value load(Element type, String array, String index) {
    return let(type, "%s.fromArray(%s, %s)".formatted(type.species(), array, index));
  }

  Value broadcast(Element type, String scalar) {
    return let(type, "%s.broadcast(%s, %s)".formatted(type.vector(), type.species(), scalar));
  }

  /** Loads one byte into each int, with its sign. */
  Value loadBytes(String array, String index) {
    Value value = new Value(Element.INT, "v" + values++, true);
    line("IntVector %s;", value);
    open(NARROW);
    line(
        "IntVector word = INT.cast(IntVector.broadcast(INTS, (int) WORDS.get(%s, %s)));",
        array, index);
    line("IntVector top = INT.cast(word.lanewise(VectorOperators.LSHL, BYTE_LIFTS));");
    line("%s = INT.cast(top.lanewise(VectorOperators.ASHR, 24));", value);
    otherwise();
    line("ByteVector few = FEW.cast(FEW_BYTES.fromArray(%s, %s));", array, index);
    line("%s = INT.cast(few.convertShape(VectorOperators.B2I, INTS, 0));", value);
    close();
    return value;
  }

  /** Declares a sum that starts from zero. It may go round one loop, but not two nested ones. */
  Value accumulator(Element type, String name) {
    line(
        "%s %s = %s;",
        type.vector(),
        name,
        invariant(type, "%s.zero(%s)".formatted(type.vector(), type.species())));
    return new Value(type, name, false);
  }

  /** Returns an index, leaving out a term that is zero. */
  static String plus(String base, int count, String unit) {
    return count == 0
        ? base
        : base + " + " + (unit.equals("1") ? count : count == 1 ? unit : count + " * " + unit);
  }

  List<String> lines() {
    return InliningCutoff.bridge(Stream.concat(prologue.stream(), body.stream()).toList());
  }
}
