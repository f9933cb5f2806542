package dev.octet.internal.vector.generator;

import dev.octet.internal.kernel.micro.MicroKernel;
import java.util.List;
import java.util.Map;

/** What the generator needs to write one kernel's class. */
interface Template {
  String name();

  /** Returns the one sentence of the class's comment. */
  String summary();

  /** Returns the abstract class in {@code core} that it extends. */
  Class<? extends MicroKernel> base();

  /** Returns the arguments for that class's constructor, if it takes any. */
  default String superArguments() {
    return "";
  }

  /** Returns the parameters of {@code run}. */
  String parameters();

  Code body();

  /** Returns further kernels with the same parameters, by name, to which the body hands over. */
  default Map<String, Code> helpers() {
    return Map.of();
  }

  /**
   * Returns the arguments of each warm-up call with {@code n} trips, on the sample operands {@code
   * s}. Between them, two and three trips must take every branch, or the compiled code is thrown
   * away when a real call first takes another.
   */
  List<String> warmUpArguments();

  /** Returns the value for which the index must give this kernel, as a case label. */
  String key();
}
