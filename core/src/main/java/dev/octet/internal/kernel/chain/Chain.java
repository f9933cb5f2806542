package dev.octet.internal.kernel.chain;

import dev.octet.internal.kernel.micro.Formula;
import dev.octet.internal.kernel.micro.MicroKernels;
import dev.octet.internal.kernel.micro.Pass;
import dev.octet.internal.kernel.micro.PortableMicroKernels;
import dev.octet.internal.parallel.Scratch;
import dev.octet.internal.parallel.Workers;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Elementwise steps, fused into a few passes. Two vectors of columns go through all of them before
 * the next do, so their constants stay in registers and their values in the first cache.
 *
 * <p>A chain is the epilogue of a GEMM, or runs by itself from a tensor. {@link ChainBuilder} makes
 * one for the arrays of one run.
 */
public final class Chain implements Epilogue {
  private static final int PAGE_BYTES = 4096;

  /** Half of the first cache's ways, which a tensor that is read and one that is written share. */
  private static final int WAYS = 4;

  private static final int FEWEST_ROWS = 16;

  /** By itself a chain takes blocks of about this many elements, which stay in the first cache. */
  private static final int BLOCK_ELEMENTS = 4096;

  private static final int FEWEST_BLOCK_ROWS = 64;
  private static final int ELEMENT_COST = 10;

  /** A pass and its places. */
  record Link(Pass pass, Place in, Place other, Place out) {
    boolean meetsTensor() {
      return in.isTensor() || other.isTensor() || out.isTensor();
    }
  }

  private final MicroKernels kernels;
  private final Link[] links;

  /**
   * The biases of an integer GEMM, if any is so near the end of int32 that adding it could wrap.
   */
  private final int @Nullable [] hugeBiases;

  private final int rowsAtOnce;

  Chain(MicroKernels kernels, List<Link> links, boolean mayWrap) {
    this.kernels = kernels;
    this.links = links.toArray(new Link[0]);
    // Only an operand's dequantization can come before the pass that reads the accumulators.
    int[] biases = links.get(links.get(0).out.isSame(ChainBuilder.OTHER) ? 1 : 0).pass.biases;
    hugeBiases = mayWrap && mayWrap(biases, 0, biases.length) ? biases : null;
    Place result = links.get(links.size() - 1).out;
    int rowBytes = result.step() * (result.array() instanceof byte[] ? 1 : Float.BYTES);
    // Rows that lie a large power of two apart share few of the cache's sets.
    int sets = PAGE_BYTES / Integer.lowestOneBit(rowBytes | PAGE_BYTES);
    rowsAtOnce = Math.max(FEWEST_ROWS, Math.min(WAYS * sets, Strips.ROWS));
  }

  @Override
  public boolean takesFloats() {
    return true;
  }

  @Override
  public boolean takesLines() {
    return true;
  }

  private static boolean mayWrap(int[] biases, int from, int to) {
    int greatest = 0;
    for (int i = from; i < to; i++) {
      greatest = Math.max(greatest, biases[i] ^ biases[i] >> (Integer.SIZE - 1));
    }
    return greatest >= Integer.MAX_VALUE - Formula.MOST_WHOLE;
  }

  /** Runs a chain that begins at a tensor. */
  public void run(int rows, int columns, Workers workers) {
    int blockRows = Math.min(Math.max(FEWEST_BLOCK_ROWS, BLOCK_ELEMENTS / columns), Strips.ROWS);
    int lanes = kernels.lanes();
    workers.forEach(
        (rows - 1) / blockRows + 1,
        (long) rows * columns * ELEMENT_COST * links.length,
        (tile, scratch) -> {
          Block block = Strips.of(scratch).block;
          int row = tile * blockRows;
          block.place(
              row, Math.min(blockRows, rows - row), 0, (columns + lanes - 1) & -lanes, columns);
          write(block, scratch);
        });
  }

  @Override
  public void write(Block block, Scratch scratch) {
    Strips strips = Strips.of(scratch);
    strips.begin(kernels, block);
    if (block.lines > 1 && block.rows <= rowsAtOnce && block.width >= kernels.lanes()) {
      int lines = evenly(block.lines, rowsAtOnce / block.rows);
      for (int line = 0; line < block.lines; line += lines) {
        write(block, line, Math.min(lines, block.lines - line), 0, block.rows, strips);
      }
      return;
    }
    int rows = evenly(block.rows, rowsAtOnce);
    for (int line = 0; line < block.lines; line++) {
      for (int row = 0; row < block.rows; row += rows) {
        write(block, line, 1, row, Math.min(rows, block.rows - row), strips);
      }
    }
  }

  /** Returns the size of the fewest parts, all about alike, that are no larger than the most. */
  private static int evenly(int count, int most) {
    return count <= most ? count : (count - 1) / ((count - 1) / most + 1) + 1;
  }

  private void write(Block block, int line, int lines, int row, int rows, Strips strips) {
    int lanes = kernels.lanes();
    int resultRow = block.firstRow + line * block.lineRows + row;
    int first = block.offset + (line * block.rows + row) * block.step;
    for (int at = 0, width; at < block.columns; at += width) {
      int column = block.column(at, lanes);
      width = block.isPair(at, lanes) ? 2 * lanes : lanes;
      int count = width > lanes ? width : block.count(at, lanes);
      strips.moveTo(resultRow, column, width, block.array, first + at, block.step);
      boolean onFloats = block.array instanceof float[];
      if (onFloats && hugeBiases != null && mayWrap(hugeBiases, column, column + count)) {
        strips.convertAccumulators(kernels, lines * rows);
        onFloats = false;
      }
      if (count < lanes) {
        runNarrow(onFloats, resultRow, column, count, rows, strips);
        continue;
      }
      for (Link link : links) {
        // Only a tensor has gaps between the lines.
        int calls = lines > 1 && link.meetsTensor() ? lines : 1;
        for (int i = 0; i < calls; i++) {
          strips.turnTo(i * rows, i * block.lineRows);
          run(kernels, link, onFloats, column, count, calls == lines ? rows : lines * rows, strips);
        }
      }
    }
  }

  private static void run(
      MicroKernels chosen,
      Link link,
      boolean onFloats,
      int column,
      int count,
      int rows,
      Strips strips) {
    Object out = strips.array(link.out);
    int outAt = strips.at(link.out);
    run(chosen, link, onFloats, column, count, rows, strips, out, outAt, strips.step(link.out));
  }

  private static void run(
      MicroKernels chosen,
      Link link,
      boolean onFloats,
      int column,
      int count,
      int rows,
      Strips strips,
      Object out,
      int outAt,
      int outStep) {
    Formula formula = onFloats ? link.pass.formula.onFloats() : link.pass.formula;
    chosen
        .pass(formula)
        .run(
            link.pass,
            column,
            count,
            rows,
            strips.array(link.in),
            strips.at(link.in),
            strips.step(link.in),
            strips.array(link.other),
            strips.at(link.other),
            strips.step(link.other),
            out,
            outAt,
            outStep);
  }

  /**
   * Fewer columns than a vector still run as one, if there is something to read in its other lanes.
   * The last pass then packs its rows into a spare strip, each over what the one before spilled.
   */
  private void runNarrow(
      boolean onFloats, int row, int column, int count, int rows, Strips strips) {
    if (kernels.tiles() == null || !readsWithin(row + rows - 1, column)) {
      MicroKernels plain = kernels.tiles() == null ? kernels : PortableMicroKernels.WIDEST;
      for (Link link : links) {
        run(plain, link, onFloats, column, count, rows, strips);
      }
      return;
    }
    for (int i = 0; i < links.length - 1; i++) {
      run(kernels, links[i], onFloats, column, count, rows, strips);
    }
    Link last = links[links.length - 1];
    Object result = last.out.array();
    Place strip = Place.STRIPS.get(Place.STRIPS.size() - 1);
    Object spare = result instanceof byte[] ? strips.narrowBytes : strips.array(strip);
    int spareAt = result instanceof byte[] ? 0 : strips.at(strip);
    run(kernels, last, onFloats, column, count, rows, strips, spare, spareAt, count);
    int together = last.out.step() == count ? rows : 1;
    for (int i = 0; i < rows; i += together) {
      System.arraycopy(
          spare,
          spareAt + i * count,
          result,
          strips.at(last.out) + i * last.out.step(),
          together * count);
    }
  }

  private boolean readsWithin(int row, int column) {
    int lanes = kernels.lanes();
    for (Link link : links) {
      if (!link.pass.holds(column, lanes)
          || !link.in.holds(row, column, lanes)
          || !link.other.holds(row, column, lanes)) {
        return false;
      }
    }
    return true;
  }
}
