package dev.octet.internal.kernel.int8;

import static dev.octet.internal.kernel.int8.TileKernels.DENSE_DEPTH;
import static dev.octet.internal.kernel.int8.TileKernels.GROUP;
import static dev.octet.internal.kernel.int8.TileKernels.PIXELS;
import static dev.octet.internal.kernel.int8.TileKernels.ROWS;

import dev.octet.internal.math.ByteScale;
import dev.octet.internal.math.QuantMath;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/**
 * The smallest calls that still take each vector kernel round its loops, by name. Repeating them
 * gets the kernels compiled. They share buffers, so one thread makes them.
 */
public final class Rehearsal {
  private static final int DEPTH = 3;
  private static final int SIZE = 1024;
  private static final ByteScale SCALE = new ByteScale(1, 0, false);

  private final Int8Kernels kernels;
  private final TileKernels tiles;
  private final int count;
  private final Workspace space = new Workspace();
  private final Sums sums = space.sums;
  private final WideRows wide = space.wide;
  private final byte[] bytes = new byte[SIZE];
  private final float[] floats = new float[SIZE];
  private final int[] zeros = new int[SIZE];
  private final int[] taps = new int[DEPTH];
  private final Rows rows = Rows.matrix(bytes, 0, 1, GROUP, SCALE);
  private final Strip strip = new Strip(bytes, new short[SIZE], zeros, zeros);

  public Rehearsal(Int8Kernels kernels) {
    this.kernels = kernels;
    tiles = Objects.requireNonNull(kernels.tiles());
    count = DEPTH * tiles.lanes();
    wide.reservePairs(ROWS, DENSE_DEPTH);
    wide.reserveFloats(ROWS);
    wide.select(0, 1);
    sums.place(0, 1, 0, count);
  }

  /** Returns what every integer product needs. */
  public Map<String, Runnable> products() {
    Map<String, Runnable> calls = new LinkedHashMap<>();
    calls.put(
        "narrow tile",
        () -> tiles.multiplyNarrow(wide.pairs, 0, space.panel, 0, DEPTH, sums.values, 0));
    calls.put("rows to pairs", () -> tiles.widenToPairs(rows, zeros, 0, 2 * GROUP, wide));
    calls.put("narrow panel", () -> tiles.widenStrip(strip, 0, DEPTH, space.panel, 0, 0));
    calls.put("clear", () -> tiles.clear(sums.values, 0, 2, count));
    calls.put("quantize", () -> kernels.quantize(floats, bytes, 0, count, SCALE));
    return calls;
  }

  /** Returns what products with float results add. */
  public Map<String, Runnable> matrices() {
    OutputStage stage = new OutputStage.Rescaled(floats, 0, count, zeros, floats, floats);
    Map<String, Runnable> calls = new LinkedHashMap<>();
    calls.put("rescale", () -> stage.write(sums, kernels));
    calls.put("extremes", () -> kernels.extremes(floats, 0, count, floats, 0));
    return calls;
  }

  /** Returns what convolutional networks add. */
  public Map<String, Runnable> images() {
    OutputStage stage = OutputStage.Requantized.of(bytes, 0, count, zeros, floats, SCALE);
    QuantMath.Addition addition = QuantMath.Addition.of(SCALE, SCALE, SCALE);
    Stretches stretches = new Stretches();
    stretches.add((1 << DEPTH) - 1, 0, 0);
    Map<String, Runnable> calls = new LinkedHashMap<>();
    calls.put(
        "float tile",
        () -> tiles.multiplyFloats(wide.floats, 0, ROWS, floats, 0, DEPTH, sums.values, 0, 0));
    calls.put("rows to floats", () -> tiles.widenToFloats(rows, zeros, 0, count, wide));
    calls.put("float panel", () -> tiles.widenStrip(strip, 0, 2, space.floatPanel, 0));
    calls.put("requantize", () -> stage.write(sums, kernels));
    calls.put("add", () -> kernels.add(bytes, bytes, bytes, 0, count, addition));
    calls.put(
        "direct tile",
        () -> tiles.multiplyDirectly(wide.pairs, 0, strip, 0, DEPTH, sums.values, 0));
    calls.put(
        "two strips",
        () -> tiles.multiplySparseByTwo(wide.pairs, stretches, space.panel, 0, sums.values));
    calls.put(
        "four strips",
        () -> tiles.multiplySparseByFour(wide.pairs, stretches, space.panel, 0, sums.values));
    calls.put("maximum", () -> kernels.maximum(bytes, 0, taps, bytes, 0, 2 * count, false));
    return calls;
  }

  /** Returns what depthwise convolutions add. */
  public Map<String, Runnable> depthwise() {
    Map<String, Runnable> calls = new LinkedHashMap<>();
    calls.put("pixels", () -> tiles.widenPixels(rows, 0, GROUP, DEPTH, floats, 0));
    calls.put(
        "depthwise tile", () -> tiles.depthwise(floats, 0, PIXELS, taps, floats, sums.values, 0));
    return calls;
  }
}
