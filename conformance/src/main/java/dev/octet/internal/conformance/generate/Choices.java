package dev.octet.internal.conformance.generate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The decisions that make one case. They are drawn at random once and recorded, so that a failing
 * case shrinks by replaying a shorter or smaller record. Zero is always the simplest decision.
 */
final class Choices {
  private final IntUnaryOperator source;
  private final List<Integer> made = new ArrayList<>();
  private final List<Integer> sections = new ArrayList<>();

  private Choices(IntUnaryOperator source) {
    this.source = source;
  }

  static Choices random(long seed) {
    return new Choices(new SplittableRandom(seed)::nextInt);
  }

  static Choices replay(List<Integer> record) {
    Iterator<Integer> rest = record.iterator();
    return new Choices(bound -> rest.hasNext() ? Math.min(rest.next(), bound - 1) : 0);
  }

  int below(int bound) {
    int choice = source.applyAsInt(bound);
    made.add(choice);
    return choice;
  }

  int between(int least, int most) {
    return least + below(most - least + 1);
  }

  boolean flip() {
    return oneIn(2);
  }

  boolean oneIn(int times) {
    return below(times) == times - 1;
  }

  @SafeVarargs
  final <T> T oneOf(T... options) {
    return options[below(options.length)];
  }

  <T> T pick(List<T> options) {
    return options.get(below(options.size()));
  }

  /** Returns an extent that is mostly small, and else anywhere up to the limit. */
  int extent(int most) {
    return between(1, oneIn(3) ? most : Math.min(most, 9));
  }

  int[] shape(int leastRank, int mostRank, int mostExtent) {
    return IntStream.range(0, between(leastRank, mostRank))
        .map(axis -> between(1, mostExtent))
        .toArray();
  }

  /** Returns an axis, which may count from the end. */
  int axis(int rank) {
    return below(rank) - (flip() ? rank : 0);
  }

  /** Returns a shape that broadcasts to the given one. */
  int[] broadcastTo(int[] shape) {
    if (!flip()) {
      return shape;
    }
    return Arrays.stream(shape, below(shape.length + 1), shape.length)
        .map(extent -> oneIn(3) ? 1 : extent)
        .toArray();
  }

  /** Starts a run of decisions, such as a layer, that shrinking may drop whole. */
  void startSection() {
    sections.add(made.size());
  }

  List<Integer> made() {
    return List.copyOf(made);
  }

  /** Returns records that may give a simpler case, the boldest first. */
  Stream<List<Integer>> simplifications() {
    Stream<List<Integer>> shorter =
        IntStream.range(1, sections.size())
            .mapToObj(next -> spliced(sections.get(next - 1), sections.get(next), List.of()));
    return Stream.concat(shorter, IntStream.range(0, made.size()).boxed().flatMap(this::lowered));
  }

  private Stream<List<Integer>> lowered(int index) {
    int choice = made.get(index);
    // Large choices are seeds, where one less is no simpler.
    return IntStream.of(0, choice / 2, choice < 64 ? choice - 1 : 1)
        .filter(lower -> lower >= 0 && lower < choice)
        .distinct()
        .mapToObj(lower -> spliced(index, index + 1, List.of(lower)));
  }

  private List<Integer> spliced(int from, int to, List<Integer> replacement) {
    List<Integer> record = new ArrayList<>(made.subList(0, from));
    record.addAll(replacement);
    record.addAll(made.subList(to, made.size()));
    return record;
  }
}
