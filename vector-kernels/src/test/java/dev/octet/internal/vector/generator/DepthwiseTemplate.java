package dev.octet.internal.vector.generator;

import static dev.octet.internal.kernel.micro.DepthwiseKernel.PIXELS;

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
        "s.floats, s.zeros, n, s.zeros, " + (taps == Taps.IN_FOURS ? "4 * n - 3" : "n") + ", 0, 0");
  }

  @Override
  public Code body() {
    Code code = new Code("tileCount");
    code.open("for (int tile = 0; tile < tileCount; tile++)");
    code.line("int start = tiles[2 * tile] + shift;");
    List<Value> sums =
        IntStream.range(0, PIXELS).mapToObj(i -> code.accumulator(Element.FLOAT, "s" + i)).toList();
    if (taps == Taps.IN_FOURS) {
      code.open("for (int tap = 0; tap < offsetCount - 1; tap += 4)");
      addFour(code, sums);
      code.close();
    } else {
      code.open("for (int tap = 0; tap < offsetCount; tap++)");
      addRun(code, sums);
      code.close();
    }
    code.line("int to = tiles[2 * tile + 1] + shift;");
    outermostFirst(PIXELS).forEach(i -> sums.get(i).store("buffer", Code.plus("to", i, PIXEL)));
    if (taps == Taps.IN_FOURS) {
      addLast(code);
    }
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
    outermostFirst(PIXELS + taps.run - 1)
        .forEach(
            pixel -> {
              Value value = pixel(code, "at", pixel);
              for (int tap = Math.max(0, pixel - PIXELS + 1);
                  tap < Math.min(taps.run, pixel + 1);
                  tap++) {
                Value sum = sums.get(pixel - tap);
                sum.become(value, "fma", weights.get(tap), sum);
              }
            });
  }

  private static void addFour(Code code, List<Value> sums) {
    for (int i = 0; i < 4; i++) {
      code.line("int at%s = start + offsets[%s];", i, Code.plus("tap", i, "1"));
    }
    List<Value> weights = weights(code, 4, "tap * LANES + weightsAt");
    outermostFirst(PIXELS)
        .forEach(
            pixel -> {
              Value partial = pixel(code, "at0", pixel).mul(weights.get(0));
              for (int i = 1; i < 4; i++) {
                partial = partial.add(pixel(code, "at" + i, pixel).mul(weights.get(i)));
              }
              sums.get(pixel).become(partial, "add", sums.get(pixel));
            });
  }

  /** Adds to the stored sums, in a loop that keeps the kernel small enough for C1. */
  private static void addLast(Code code) {
    code.line("int last = start + offsets[offsetCount - 1];");
    Value weight = weights(code, 1, "(offsetCount - 1) * LANES + weightsAt").get(0);
    code.open("for (int i = 0; i < %s * %s; i += %2$s)", PIXELS, PIXEL);
    pixel(code, "i + last", 0).mul(weight).add(pixel(code, "i + to", 0)).store("buffer", "i + to");
    code.close();
  }

  private static Value pixel(Code code, String first, int pixel) {
    return code.load(Element.FLOAT, "buffer", Code.plus(first, pixel, PIXEL));
  }

  private static List<Value> weights(Code code, int count, String first) {
    return IntStream.range(0, count)
        .mapToObj(i -> code.load(Element.FLOAT, "buffer", Code.plus(first, i, "LANES")))
        .toList();
  }
}
