package dev.octet.build;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/** Lambdas of every kind. Two of them must be left to the JVM. */
public final class Samples implements Supplier<List<Object>> {
  private final List<Object> results = new ArrayList<>();

  interface Greeter {
    static Supplier<String> of(String name) {
      return () -> "hello " + name;
    }
  }

  static class Base {
    private String name() {
      return "base";
    }

    Supplier<String> namer() {
      return this::name;
    }
  }

  static final class Derived extends Base {
    String name() {
      return "derived";
    }
  }

  private static final class Hidden {
    final long value;

    private Hidden(long value) {
      this.value = value;
    }
  }

  @Override
  public List<Object> get() {
    captures(true, (byte) -2, 'c', 4, 1L << 40, 0.5f, -0.0, "seven", new int[] {8});
    conversions();
    add(Greeter.of("you"));
    add(new Derived().namer());
    results.add(new Derived().name());
    IntUnaryOperator arithmetic = i -> i + 1;
    results.add(arithmetic.applyAsInt(1));
    return results;
  }

  private void add(Supplier<?> supplier) {
    results.add(supplier.get());
  }

  private void captures(
      boolean z, byte b, char c, int i, long j, float f, double d, String s, int[] a) {
    add(() -> List.of(z, b, c, i, j, f, d, s, a[0], results.size()));
    add(() -> s + j + a[0] + i);
    add(() -> a[0] + s);
    add(s::length);
    add(results::size);
  }

  private void conversions() {
    Function<Integer, Hidden> widening = Hidden::new;
    results.add(widening.apply(3).value);
    ToLongFunction<String> length = String::length;
    results.add(length.applyAsLong("four"));
    Function<Character, Integer> code = Integer::valueOf;
    results.add(code.apply('a'));
    ToIntFunction<List<Integer>> first = list -> list.get(0);
    results.add(first.applyAsInt(List.of(5)));
    ToDoubleFunction<Float> root = Math::sqrt;
    results.add(root.applyAsDouble(2.25f));
    Supplier<Long> boxed = () -> 6L;
    LongSupplier unboxed = boxed::get;
    results.add(unboxed.getAsLong());
    IntFunction<Object> boxing = List::of;
    results.add(boxing.apply(7));
    IntFunction<String[]> array = String[]::new;
    results.add(array.apply(8).length);
    BiFunction<Long, Long, Long> most = Math::max;
    results.add(most.apply(9L, -1L));
    Consumer<Object> dropping = results::add;
    dropping.accept("ten");
  }
}
