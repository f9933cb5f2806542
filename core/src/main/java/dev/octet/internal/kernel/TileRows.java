package dev.octet.internal.kernel;

/** The heights of the register tiles that cover some rows. */
public final class TileRows {
  public static final int SHORT = 4;
  public static final int TALL = 6;

  private TileRows() {}

  /**
   * Returns the height of the next tile. Tiles never pass the next multiple of {@link #SHORT}, and
   * with tall ones more than four rows waste one at most.
   */
  public static int next(int rowsLeft, boolean hasTall) {
    boolean suitsTall = rowsLeft > 2 * SHORT || (rowsLeft > SHORT && rowsLeft <= TALL);
    return hasTall && suitsTall ? TALL : SHORT;
  }
}
