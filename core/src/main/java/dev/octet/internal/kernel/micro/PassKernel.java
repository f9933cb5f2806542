package dev.octet.internal.kernel.micro;

/** Applies one {@link Formula} to one vector of columns or two, down some rows. */
public abstract class PassKernel extends MicroKernel {
  /**
   * Each array is of the formula's type, with its rows a step apart. The output may be the very
   * same place as an input.
   *
   * @param column selects the pass's constants
   * @param count the columns; a vector kernel always takes whole vectors
   */
  public abstract void run(
      Pass pass,
      int column,
      int count,
      int rows,
      Object in,
      int inAt,
      int inStep,
      Object other,
      int otherAt,
      int otherStep,
      Object out,
      int outAt,
      int outStep);
}
