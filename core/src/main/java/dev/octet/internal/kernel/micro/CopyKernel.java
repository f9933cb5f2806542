package dev.octet.internal.kernel.micro;

/**
 * Copies a rectangle of vectors to floats. Bytes are masked and lose their zero point on the way.
 */
public abstract class CopyKernel extends MicroKernel {
  /** Copies {@code count} vectors or pairs of them, a step apart, from each of some lines. */
  public abstract void run(
      Object in,
      int inAt,
      int inLine,
      int inStep,
      int mask,
      int zeroPoint,
      int lines,
      int count,
      float[] out,
      int outAt,
      int outLine,
      int outStep);
}
