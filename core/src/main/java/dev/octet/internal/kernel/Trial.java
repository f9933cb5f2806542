package dev.octet.internal.kernel;

/**
 * Whether a tall tile is quicker than the short one in this JVM. Both give the same bits.
 *
 * <p>A tall tile fills all 16 registers of AVX2. It gains a tenth or more if the JIT orders its
 * loads well, and loses half if that spills them. The order depends on the CPU, the JDK and even
 * the garbage collector, so it is timed rather than foretold.
 */
public final class Trial {
  /** The depth at which tiles are timed. */
  public static final int DEPTH = 128;

  private static final int ROUNDS = 40;

  /** Both heights cover this many rows in a round. */
  private static final int ROWS = 24;

  private volatile boolean isTallQuicker;

  /** The verdict stands until {@link #hold}. */
  public Trial(boolean isTallQuicker) {
    this.isTallQuicker = isTallQuicker;
  }

  public boolean isTallQuicker() {
    return isTallQuicker;
  }

  /** Compares each compiled tile at its quickest, since noise only ever adds time. */
  public void hold(Runnable shortTile, Runnable tallTile) {
    long shortNanos = Long.MAX_VALUE;
    long tallNanos = Long.MAX_VALUE;
    for (int round = 0; round < ROUNDS; round++) {
      shortNanos = Math.min(shortNanos, nanos(shortTile, ROWS / TileRows.SHORT));
      tallNanos = Math.min(tallNanos, nanos(tallTile, ROWS / TileRows.TALL));
    }
    // Tall tiles need fewer instructions, which tells once the core is shared, so they may be up
    // to an eighth slower here.
    isTallQuicker = tallNanos < shortNanos + shortNanos / 8;
  }

  private static long nanos(Runnable tile, int calls) {
    long start = System.nanoTime();
    for (int call = 0; call < calls; call++) {
      tile.run();
    }
    return System.nanoTime() - start;
  }
}
