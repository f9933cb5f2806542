package dev.octet.internal.kernel.int8.gemm;

import dev.octet.internal.kernel.chain.Epilogue;
import dev.octet.internal.kernel.conv.Partition;
import dev.octet.internal.kernel.int8.Accumulators;
import dev.octet.internal.kernel.int8.Int8GemmKernels;
import dev.octet.internal.kernel.int8.Int8Kernels;
import dev.octet.internal.kernel.micro.GemmMethod;
import dev.octet.internal.parallel.Scratch;
import dev.octet.internal.parallel.Workers;

/**
 * An exact GEMM of 8-bit operands, cut into blocks of rows and ranges of columns for the threads.
 * Sums wrap at 32 bits and never saturate.
 */
public final class Int8Gemm {
  /** A block's widened rows take up to eight bytes an element; this keeps them to 4 MB. */
  private static final int MOST_BLOCK_ELEMENTS = 1 << 19;

  private final Int8Kernels kernels;
  private final PackedWeights weights;
  private final Epilogue epilogue;

  private Int8Gemm(Int8Kernels kernels, PackedWeights weights, Epilogue epilogue) {
    this.kernels = kernels;
    this.weights = weights;
    this.epilogue = epilogue;
  }

  /** Multiplies rows by weights that were packed for these kernels. */
  public static void multiply(
      Int8Kernels kernels, Rows rows, PackedWeights weights, Epilogue epilogue, Workers workers) {
    if (rows.count() == 0 || weights.columns == 0) {
      return;
    }
    Int8Gemm gemm = new Int8Gemm(kernels, weights, epilogue);
    forEachBlock(
        rows.count(),
        Math.max(1, weights.taps * weights.channels),
        weights.columns,
        weights.commonWidth(),
        workers,
        (firstRow, count, fromColumn, toColumn, scratch) -> {
          Workspace space = Workspace.of(scratch);
          space.select(kernels.micro(), rows, firstRow, count);
          gemm.multiplyBlock(rows, fromColumn, toColumn, space);
        });
  }

  static void forEachBlock(
      int rows, int depth, int columns, int columnUnit, Workers workers, Partition.Task task) {
    int most = Math.min(Accumulators.ROWS, MOST_BLOCK_ELEMENTS / depth);
    Partition.of(rows, columns, most, columnUnit, workers.threads()).forEach(depth, workers, task);
  }

  /** Multiplies the rows that the workspace has selected, by the method that suits their values. */
  private void multiplyBlock(Rows rows, int fromColumn, int toColumn, Workspace space) {
    Int8GemmKernels vectors = kernels.gemm();
    Scratch scratch = space.scratch;
    int columns = toColumn - fromColumn;
    space.work = (long) space.rows * columns * weights.taps * weights.channels;
    if (vectors == null || weights.channels == 0) {
      BlockGemm portable =
          scratch.object(PortableInt8Gemm.class, PortableInt8Gemm::new).start(space, rows, weights);
      sum(portable, fromColumn, toColumn, space);
    } else if (rows.taps().length > weights.taps) {
      // Only this method joins taps as it widens them.
      FloatGemm.of(space, vectors, rows, weights).multiply(fromColumn, toColumn, epilogue);
    } else if (space.rows <= DirectGemm.MOST_ROWS) {
      boolean readsAhead = weights.readAhead.choose();
      long start = System.nanoTime();
      BlockGemm direct =
          scratch
              .object(DirectGemm.class, DirectGemm::new)
              .start(space, vectors, rows, weights, readsAhead);
      sum(direct, fromColumn, toColumn, space);
      if (space.rows == 1 && fromColumn == 0) {
        weights.readAhead.observe(readsAhead, System.nanoTime() - start);
      }
    } else {
      boolean isFirst = space.firstRow == 0 && fromColumn == 0;
      MethodChoice choice = MethodChoice.of(rows, weights, columns, isFirst, space);
      long start = choice.estimate() > 0 ? System.nanoTime() : 0;
      if (choice.method() == GemmMethod.FLOATS) {
        FloatGemm.of(space, vectors, rows, weights).multiply(fromColumn, toColumn, epilogue);
      } else {
        sum(start(choice, vectors, rows, columns, space), fromColumn, toColumn, space);
      }
      if (choice.estimate() > 0) {
        float nanos = (float) (System.nanoTime() - start);
        weights.corrections.observe(choice.method().ordinal(), nanos / choice.estimate());
      }
    }
  }

  private void sum(BlockGemm method, int fromColumn, int toColumn, Workspace space) {
    space.sums.reserve(space.kernels, space.rows, space.work);
    for (int column = fromColumn; column < toColumn; column += method.width()) {
      space.sums.place(
          space.firstRow,
          space.rows,
          column,
          Math.min(method.width(), toColumn - column),
          weights.width);
      method.sum();
      epilogue.write(space.sums, space.scratch);
    }
  }

  private BlockGemm start(
      MethodChoice choice, Int8GemmKernels vectors, Rows rows, int columns, Workspace space) {
    Scratch scratch = space.scratch;
    return switch (choice.method()) {
      case INT16 ->
          scratch
              .object(Int16Gemm.class, Int16Gemm::new)
              .start(space, vectors, rows, weights, columns);
      case SPARSE ->
          scratch
              .object(SparseGemm.class, SparseGemm::new)
              .start(space, vectors.doubles(), rows, weights);
      default ->
          scratch
              .object(PackedDoubleGemm.class, PackedDoubleGemm::new)
              .start(
                  space,
                  vectors.doubles(),
                  rows,
                  weights,
                  columns,
                  PackedDoubleGemm.spanFor(choice.reach()));
    };
  }
}
