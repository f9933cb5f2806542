package dev.octet.internal.kernel.conv;

import static dev.octet.internal.kernel.micro.FloatTiles.LEFT_PITCH;
import static dev.octet.internal.kernel.micro.FloatTiles.MOST_DEPTH;
import static dev.octet.internal.kernel.micro.FloatTiles.SUM_PITCH;

import dev.octet.internal.kernel.chain.Block;
import dev.octet.internal.kernel.chain.Epilogue;
import dev.octet.internal.kernel.micro.AlignedBuffer;
import dev.octet.internal.kernel.micro.FloatTiles;
import dev.octet.internal.kernel.micro.GemmKernel;
import dev.octet.internal.kernel.micro.MicroKernels;
import dev.octet.internal.parallel.Scratch;
import java.util.Objects;

/**
 * One thread's GEMM in floats, with a pixel or a token in each row and an epilogue. It serves
 * float32 convolutions, and 8-bit operands as whole numbers.
 *
 * <p>The caller lays out a block of left rows. Each panel of the weights is then made once, in the
 * first cache, and the rows are swept across it. Their sums go through the epilogue before the next
 * panel is made.
 */
public final class PanelGemm {
  private final AlignedBuffer<float[]> ownLeft = AlignedBuffer.ofFloats();
  private final AlignedBuffer<float[]> panel = AlignedBuffer.ofFloats();
  private final AlignedBuffer<float[]> sums = AlignedBuffer.ofFloats();
  private final Block block = new Block();

  private float[] left = {};
  private int leftAt;
  private int[] offsets = FloatTiles.BY_ROWS;
  private int firstRow;
  private int lines;
  private int lineRows;
  private int linePitch;

  public static PanelGemm of(Scratch scratch) {
    return scratch.object(PanelGemm.class, PanelGemm::new);
  }

  /**
   * Selects a block of rows, and returns the array into which the caller copies them. Rows lie
   * {@link FloatTiles#LEFT_PITCH} apart, and {@link #leftAt} says where the first has each column.
   */
  public float[] reserveRows(
      MicroKernels kernels, int first, int count, int depth, long multiplyAdds) {
    firstRow = first;
    lines = 1;
    lineRows = count;
    offsets = FloatTiles.BY_ROWS;
    left =
        ownLeft.reserve(
            kernels, Math.max(1, (depth + MOST_DEPTH - 1) / MOST_DEPTH) * sheet(), multiplyAdds);
    leftAt = ownLeft.origin();
    return left;
  }

  private int sheet() {
    return (lineRows + GemmKernel.MOST_ROWS) * LEFT_PITCH;
  }

  /** Columns are adjacent up to each multiple of {@link FloatTiles#MOST_DEPTH}. */
  public int leftAt(int column) {
    return leftAt + column / MOST_DEPTH * sheet() + column % MOST_DEPTH;
  }

  /**
   * Selects lines of rows that are adjacent, with an offset for each column.
   *
   * @param pitch the distance between the lines' first rows
   */
  public void selectPlanes(
      int first, int lineCount, int count, int pitch, float[] planes, int[] columnOffsets) {
    firstRow = first;
    lines = lineCount;
    lineRows = count;
    linePitch = pitch;
    left = planes;
    offsets = columnOffsets;
  }

  /**
   * Multiplies a range of the rows' columns by some vectors of the weights.
   *
   * @param chain the terms in each chain of fused multiply-adds, which are then added in turn; a
   *     power of two
   */
  public void multiply(
      MicroKernels kernels,
      Panels weights,
      int fromDepth,
      int toDepth,
      int chain,
      int fromVector,
      int toVector,
      Epilogue epilogue,
      Scratch scratch) {
    MicroKernels.Tiles tiles = Objects.requireNonNull(kernels.tiles());
    int lanes = kernels.lanes();
    int pitch = tiles.panelVectors() * lanes;
    long work = (long) lines * lineRows * (toDepth - fromDepth) * (toVector - fromVector) * lanes;
    float[] panelArray = panel.reserve(kernels, chain * pitch, work);
    // With a single chain, all lines can take turns in the same rows of sums. Otherwise each needs
    // room to the end of its last tile, which would be added to the next.
    int sumRows =
        toDepth - fromDepth <= chain ? 0 : Partition.roundUp(lineRows, FloatTiles.WHOLE_ROWS);
    int allRows = (lines - 1) * sumRows + lineRows + GemmKernel.MOST_ROWS + GemmKernel.SPARE_ROWS;
    float[] sumArray = sums.reserve(kernels, allRows * SUM_PITCH, work);
    for (int vector = fromVector, vectors; vector < toVector; vector += vectors) {
      // Panels of even width leave no last one with a single vector, whose kernel is the slowest.
      int panels = (toVector - vector + tiles.panelVectors() - 1) / tiles.panelVectors();
      vectors = (toVector - vector + panels - 1) / panels;
      for (int k = fromDepth; k < toDepth; k += chain) {
        int depth = Math.min(chain, toDepth - k);
        for (int i = 0; i < vectors; i++) {
          weights.fill(vector + i, k, depth, panelArray, panel.origin() + i * lanes, pitch);
        }
        for (int line = 0; line < lines; line++) {
          int sumAt = sums.origin() + line * sumRows * SUM_PITCH;
          int rowAt = offsets.length > 0 ? line * linePitch : leftAt(k);
          FloatTiles.multiply(
              tiles,
              left,
              rowAt,
              offsets,
              k,
              lineRows,
              panelArray,
              panel.origin(),
              depth,
              vectors,
              sumArray,
              sumAt,
              k > fromDepth,
              1);
          if (k + depth == toDepth) {
            block.hold(sumArray, sumAt, SUM_PITCH);
            block.place(
                firstRow + line * lineRows,
                lineRows,
                vector * lanes,
                vectors * lanes,
                weights.width());
            epilogue.write(block, scratch);
          }
        }
      }
    }
  }
}
