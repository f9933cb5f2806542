package dev.octet.internal.kernel.int8;

import dev.octet.internal.math.ByteScale;
import dev.octet.internal.math.QuantMath;
import dev.octet.internal.parallel.Scratch;
import dev.octet.internal.parallel.Workers;

/** Whole-tensor passes over 8-bit elements, shared among the threads. */
public final class Elementwise {
  private static final int TILE = 1 << 14;
  private static final int ELEMENT_COST = 10;

  /** The work on a range of elements. */
  @FunctionalInterface
  public interface Pass {
    void run(int from, int to);
  }

  private Elementwise() {}

  public static void forEach(int count, Workers workers, Pass pass) {
    workers.forEach(
        tiles(count),
        (long) count * ELEMENT_COST,
        (tile, scratch) ->
            pass.run(tile * TILE, tile * TILE + Math.min(TILE, count - tile * TILE)));
  }

  /** DynamicQuantizeLinear: quantizes to the range of the values, and returns the scale chosen. */
  public static ByteScale quantizeDynamically(
      Int8Kernels kernels, float[] in, byte[] out, int count, Workers workers) {
    int slots = 2 * tiles(count);
    float[] extremes = workers.shared().floats(Scratch.SLOTS - 1, slots + 2);
    forEach(
        count, workers, (from, to) -> kernels.extremes(in, from, to, extremes, from / TILE * 2));
    kernels.extremes(extremes, 0, slots, extremes, slots);
    ByteScale scale = QuantMath.dynamicScale(extremes[slots], extremes[slots + 1]);
    forEach(count, workers, (from, to) -> kernels.quantize(in, out, from, to, scale));
    return scale;
  }

  private static int tiles(int count) {
    return (int) (((long) count + TILE - 1) / TILE);
  }
}
