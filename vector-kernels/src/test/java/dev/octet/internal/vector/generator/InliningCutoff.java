package dev.octet.internal.vector.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Keeps conversions and integer arithmetic away from the place in a kernel where C2 starts to put
 * off inlining.
 *
 * <p>If JDK 17 reaches that place inside such an operation, it may lose track of a vector and
 * allocate it. The place lies after 18,000 of C2's nodes, or about 47 vector operations, and moves
 * a little with what the JVM has profiled. Additions of floats are safe there. Some whose results
 * nobody uses bridge the place, and leave no instruction behind.
 */
final class InliningCutoff {
  /** These count nodes, estimated from where the JIT's log shows that it began to put off calls. */
  private static final int EARLIEST = 16_200;

  private static final int LATEST = 19_800;
  private static final int ARITHMETIC = 380;
  private static final int BROADCAST = 230;
  private static final int ACCESS = 460;

  private static final Pattern UNSAFE =
      Pattern.compile("IntVector|ShortVector|INT\\.|SHORT\\.|" + Pattern.quote(Code.NARROW));
  private static final Pattern OPERATION =
      Pattern.compile(
          "(?<!Math)\\.(fromArray|intoArray|broadcast|zero|add|sub|mul|div|fma|and|or|min|max|lanewise"
              + "|blend|compare|convert\\w*|reinterpret\\w*)\\(");

  private InliningCutoff() {}

  static List<String> bridge(List<String> lines) {
    List<String> bridged = new ArrayList<>();
    int nodes = 0;
    boolean isNarrow = false;
    for (String line : lines) {
      if (!isNarrow
          && nodes + nodes(line) > EARLIEST
          && nodes < LATEST
          && UNSAFE.matcher(line).find()) {
        String indent = line.substring(0, line.length() - line.stripLeading().length());
        bridged.add(
            indent + "// These compile to nothing; the generator's InliningCutoff says why.");
        bridged.add(indent + "FloatVector unused = FLOAT.cast(FloatVector.broadcast(FLOATS, 1));");
        for (nodes += BROADCAST; nodes < LATEST; nodes += ARITHMETIC) {
          bridged.add(indent + "unused = FLOAT.cast(unused.add(unused));");
        }
      }
      isNarrow = line.contains(Code.NARROW) || (isNarrow && !line.contains("} else"));
      nodes += isNarrow ? 0 : nodes(line);
      bridged.add(line);
    }
    return bridged;
  }

  private static int nodes(String line) {
    return OPERATION
        .matcher(line)
        .results()
        .mapToInt(
            call ->
                switch (call.group(1)) {
                  case "broadcast", "zero" -> BROADCAST;
                  case "fromArray", "intoArray" -> ACCESS;
                  default -> ARITHMETIC;
                })
        .sum();
  }
}
