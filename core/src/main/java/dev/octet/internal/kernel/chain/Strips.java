package dev.octet.internal.kernel.chain;

import dev.octet.internal.kernel.micro.AlignedBuffer;
import dev.octet.internal.kernel.micro.Formula;
import dev.octet.internal.kernel.micro.MicroKernels;
import dev.octet.internal.kernel.micro.Pass;
import dev.octet.internal.parallel.Scratch;

/** One thread's memory for the values between a chain's passes, and the columns that it is at. */
final class Strips {
  static final int ROWS = 256;

  /**
   * The spare vector takes what a narrow row spills, and spreads the strips over the cache's sets.
   */
  private static final int SIZE = (2 * ROWS + 5) * MicroKernels.MOST_LANES;

  /** A pass costs an element as much as this many multiply-adds. */
  private static final int ELEMENT_COST = 20;

  private final AlignedBuffer<float[]> floats = AlignedBuffer.ofFloats();
  final byte[] bytes = new byte[SIZE];
  final byte[] narrowBytes = new byte[SIZE];
  final Block block = new Block();
  private final int[] ints = new int[SIZE];
  private final Pass conversion = new Pass(Formula.TO_INTS);

  private Object sums = bytes;
  private int sumAt;
  private int sumStep;
  private int width;
  private int row;
  private int column;

  /** Where a later line begins: in the strips and accumulators, and in the tensors. */
  private int ownRows;

  private int tensorRows;

  private Strips() {
    conversion.mask = 0;
  }

  static Strips of(Scratch scratch) {
    return scratch.object(Strips.class, Strips::new);
  }

  void begin(MicroKernels kernels, Block source) {
    floats.reserve(
        kernels,
        Place.STRIPS.size() * SIZE,
        (long) source.lines * source.rows * source.columns * ELEMENT_COST);
  }

  void moveTo(int resultRow, int resultColumn, int columns, Object accumulators, int at, int step) {
    row = resultRow;
    column = resultColumn;
    width = columns;
    // As in Block.hold.
    if (sums != accumulators) {
      sums = accumulators;
    }
    sumAt = at;
    sumStep = step;
    turnTo(0, 0);
  }

  void turnTo(int rowsDone, int resultRowsFurther) {
    ownRows = rowsDone;
    tensorRows = resultRowsFurther;
  }

  /** Goes on with the accumulators as ints. */
  void convertAccumulators(MicroKernels kernels, int rows) {
    kernels
        .pass(Formula.TO_INTS)
        .run(conversion, 0, width, rows, sums, sumAt, sumStep, ints, 0, 0, ints, 0, width);
    moveTo(row, column, width, ints, 0, width);
  }

  Object array(Place place) {
    return switch (place.kind()) {
      case ACCUMULATORS -> sums;
      case STRIP -> floats.array();
      case BYTE_STRIP -> bytes;
      case TENSOR, SAME_FOR_ALL -> place.array();
    };
  }

  int at(Place place) {
    return switch (place.kind()) {
      case ACCUMULATORS -> sumAt + ownRows * sumStep;
      case STRIP -> floats.origin() + place.offset() * SIZE + ownRows * width;
      case BYTE_STRIP -> ownRows * width;
      case TENSOR -> place.offset() + (row + tensorRows) * place.step() + column;
      case SAME_FOR_ALL -> 0;
    };
  }

  int step(Place place) {
    return switch (place.kind()) {
      case ACCUMULATORS -> sumStep;
      case STRIP, BYTE_STRIP -> width;
      case TENSOR, SAME_FOR_ALL -> place.step();
    };
  }
}
