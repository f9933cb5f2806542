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
  private int rows;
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
    rows = count;
    lineRows = count;
    offsets = FloatTiles.BY_ROWS;
    left =
        ownLeft.reserve(
            kernels, Math.max(1, (depth + MOST_DEPTH - 1) / MOST_DEPTH) * sheet(), multiplyAdds);
    leftAt = ownLeft.origin();
    return left;
  }

  private int sheet() {
    return (rows + GemmKernel.MOST_ROWS) * LEFT_PITCH;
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
      int first, int lines, int count, int pitch, float[] planes, int[] columnOffsets) {
    firstRow = first;
    rows = lines * count;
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
    long work = (long) rows * (toDepth - fromDepth) * (toVector - fromVector) * lanes;
    float[] panelArray = panel.reserve(kernels, chain * pitch, work);
    float[] sumArray =
        sums.reserve(
            kernels, (rows + GemmKernel.MOST_ROWS + GemmKernel.SPARE_ROWS) * SUM_PITCH, work);
    // With a single chain, all lines can take turns in the same rows of sums.
    int sumStep = toDepth - fromDepth <= chain ? 0 : SUM_PITCH;
    for (int vector = fromVector, vectors; vector < toVector; vector += vectors) {
      // Panels of even width leave no last one with a single vector, whose kernel is the slowest.
      int panels = (toVector - vector + tiles.panelVectors() - 1) / tiles.panelVectors();
      vectors = (toVector - vector + panels - 1) / panels;
      for (int k = fromDepth; k < toDepth; k += chain) {
        int depth = Math.min(chain, toDepth - k);
        for (int i = 0; i < vectors; i++) {
          weights.fill(vector + i, k, depth, panelArray, panel.origin() + i * lanes, pitch);
        }
        for (int row = 0, lineAt = 0; row < rows; row += lineRows, lineAt += linePitch) {
          int sumAt = sums.origin() + row * sumStep;
          int rowAt = offsets.length > 0 ? lineAt : leftAt(k);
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
            block.place(firstRow + row, lineRows, vector * lanes, vectors * lanes, weights.width());
            epilogue.write(block, scratch);
          }
        }
      }
    }
  }
}
