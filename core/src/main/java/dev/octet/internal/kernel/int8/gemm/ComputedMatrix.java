package dev.octet.internal.kernel.int8.gemm;

import dev.octet.internal.kernel.chain.Block;
import dev.octet.internal.kernel.chain.Epilogue;
import dev.octet.internal.kernel.conv.Panels;
import dev.octet.internal.kernel.conv.Partition;
import dev.octet.internal.kernel.micro.Copies;
import dev.octet.internal.kernel.micro.MicroKernels;
import dev.octet.internal.math.ByteScale;
import dev.octet.internal.parallel.Workers;

/**
 * A dense right operand that serves one run, such as attention's keys. Packing it and bounding its
 * sums would take longer than the product, so vector kernels widen it to floats where it lies.
 */
public record ComputedMatrix(
    MicroKernels kernels, byte[] data, int offset, int depth, int width, ByteScale scale)
    implements Panels {
  @Override
  public void fill(int vector, int firstRow, int rows, float[] out, int at, int step) {
    int column = Block.trueColumn(vector * kernels.lanes(), width, kernels.lanes());
    Copies.rectangle(
        kernels,
        1,
        data,
        scale,
        offset + firstRow * width + column,
        width,
        0,
        rows,
        1,
        out,
        at,
        step,
        0);
  }

  /** Multiplies rows by this matrix, which is not empty. */
  public void multiply(Rows rows, Epilogue epilogue, Workers workers) {
    int lanes = kernels.lanes();
    Int8Gemm.forEachBlock(
        rows.count(),
        depth,
        Partition.roundUp(width, lanes),
        4 * lanes,
        workers,
        (firstRow, count, fromColumn, toColumn, scratch) -> {
          Workspace space = Workspace.of(scratch);
          space.select(kernels, rows, firstRow, count);
          space.work = (long) count * (toColumn - fromColumn) * depth;
          new FloatGemm(space, rows, this, depth, depth, (long) depth * 0xFF * 0xFF)
              .multiply(fromColumn, toColumn, epilogue);
        });
  }
}
