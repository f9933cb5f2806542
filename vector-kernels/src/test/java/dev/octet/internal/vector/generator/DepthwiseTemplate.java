package dev.octet.internal.vector.generator;

import dev.octet.internal.kernel.micro.DepthwiseKernel;
import dev.octet.internal.kernel.micro.DepthwiseKernel.Taps;
import dev.octet.internal.kernel.micro.MicroKernel;
import dev.octet.internal.vector.generator.Code.Element;
import dev.octet.internal.vector.generator.Code.Value;
import java.util.List;
import java.util.stream.IntStream;

/** A depthwise kernel, with an accumulator for each of a tile's pixels. */
record DepthwiseTemplate(Taps taps) implements Template {
  private static final String PIXEL = "(2 * LANES)";

  @Override
  public String name() {
    return "Depthwise" + Generator.camelCase(taps);
  }

  @Override
  public String summary() {
    return "The depthwise kernel that takes taps as " + taps + ".";
  }

  @Override
  public Class<? extends MicroKernel> base() {
    return DepthwiseKernel.class;
  }

  @Override
  public String key() {
    return taps.name();
  }

  @Override
  public String parameters() {
    return "float[] buffer, int[] tiles, int tileCount, int[] offsets, int offsetCount, int weightsAt, int shift";
  }

  @Override
  public List<String> warmUpArguments() {
    return List.of(
        "s.floats, s.zeros, n, s.zeros, " + (taps == Taps.IN_FOURS ? "3 * n + 2" : "n") + ", 0, 0");
  }

  @Override
  public Code body() {
    Code code = new Code("tileCount");
    code.open("for (int tile = 0; tile < tileCount; tile++)");
    code.line("int start = tiles[2 * tile] + shift;");
    List<Value> sums =
        IntStream.range(0, taps.pixels)
            .mapToObj(i -> code.accumulator(Element.FLOAT, "s" + i))
            .toList();
    if (taps == Taps.IN_FOURS) {
      code.line("int tap = 0;");
      code.open("for (; tap < offsetCount - 3; tap += 4)");
      addGroup(code, sums, 4);
      code.close();
      code.open("if (tap < offsetCount)");
      addGroup(code, sums, 1);
      code.close();
    } else {
      code.open("for (int tap = 0; tap < offsetCount; tap++)");
      addRun(code, sums);
      code.close();
    }
    code.line("int to = tiles[2 * tile + 1] + shift;");
    outermostFirst(taps.pixels)
        .forEach(i -> sums.get(i).store("buffer", Code.plus("to", i, PIXEL)));
    code.close();
    return code;
  }

  /** Their range checks then cover the rest. */
  private static IntStream outermostFirst(int count) {
    return IntStream.range(0, count).map(turn -> turn == 0 ? 0 : count - turn);
  }

  /** Each pixel is loaded once, for all the taps that see it. */
  private void addRun(Code code, List<Value> sums) {
    code.line("int at = start + offsets[tap];");
    List<Value> weights =
        weights(code, taps.run, "tap * (%s * LANES) + weightsAt".formatted(taps.run));
    outermostFirst(taps.pixels + taps.run - 1)
        .forEach(
            pixel -> {
              Value value = code.load(Element.FLOAT, "buffer", Code.plus("at", pixel, PIXEL));
              for (int tap = Math.max(0, pixel - taps.pixels + 1);
                  tap < Math.min(taps.run, pixel + 1);
                  tap++) {
                Value sum = sums.get(pixel - tap);
                sum.become(value, "fma", weights.get(tap), sum);
              }
            });
  }

  private void addGroup(Code code, List<Value> sums, int group) {
    for (int i = 0; i < group; i++) {
      code.line("int at%s = start + offsets[%s];", i, Code.plus("tap", i, "1"));
    }
    List<Value> weights = weights(code, group, "tap * LANES + weightsAt");
    outermostFirst(taps.pixels)
        .forEach(
            pixel -> {
              Value partial =
                  code.load(Element.FLOAT, "buffer", Code.plus("at0", pixel, PIXEL))
                      .mul(weights.get(0));
              for (int i = 1; i < group; i++) {
                partial =
                    partial.add(
                        code.load(Element.FLOAT, "buffer", Code.plus("at" + i, pixel, PIXEL))
                            .mul(weights.get(i)));
              }
              sums.get(pixel).become(partial, "add", sums.get(pixel));
            });
  }

  private static List<Value> weights(Code code, int count, String first) {
    return IntStream.range(0, count)
        .mapToObj(i -> code.load(Element.FLOAT, "buffer", Code.plus(first, i, "LANES")))
        .toList();
  }
}
