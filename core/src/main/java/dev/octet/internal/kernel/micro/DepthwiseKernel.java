package dev.octet.internal.kernel.micro;

/** Convolves one vector of channels at some adjacent pixels, for several such tiles. */
public abstract class DepthwiseKernel extends MicroKernel {
  /** The pixels in a tile. Seven divides the usual image sizes. */
  public static final int PIXELS = 7;

  /** How a kernel takes its taps. */
  public enum Taps {
    /** With fused multiply-adds, which suits whole numbers; each offset stands for one tap. */
    SINGLE(1),

    /** The same, where each offset stands for a run of adjacent taps that share their loads. */
    RUNS_OF_3(3),
    RUNS_OF_5(5),

    /** Rounded products in ONNX Runtime's order for float32: fours, and then one more. */
    IN_FOURS(1);

    public final int run;

    Taps(int run) {
      this.run = run;
    }
  }

  /**
   * All operands are in one buffer. A pixel and its sum each have room for two vectors, of which a
   * call takes one. Weights are one vector after another.
   *
   * @param tiles for each tile, where its first pixel lies and then where its sums go
   * @param offsets where each tap, or each run of taps, lies from a pixel
   * @param shift where the vector lies in a pixel
   */
  public abstract void run(
      float[] buffer,
      int[] tiles,
      int tileCount,
      int[] offsets,
      int offsetCount,
      int weightsAt,
      int shift);
}
