package dev.octet.internal.kernel.int8.conv;

import dev.octet.internal.kernel.chain.Epilogue;
import dev.octet.internal.kernel.conv.Partition;
import dev.octet.internal.kernel.int8.Int8GemmKernels;
import dev.octet.internal.kernel.int8.Int8Kernels;
import dev.octet.internal.kernel.int8.WeightMatrix;
import dev.octet.internal.kernel.int8.gemm.Int8Gemm;
import dev.octet.internal.kernel.int8.gemm.PackedWeights;
import dev.octet.internal.kernel.int8.gemm.Rows;
import dev.octet.internal.kernel.int8.gemm.Workspace;
import dev.octet.internal.math.ByteScale;
import dev.octet.internal.parallel.Workers;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A convolution as one product for each group, reading the images in place.
 *
 * <p>Groups narrower than two vectors are merged, with zeros between them; the last such set may
 * overlap the one before. Where a tap has few channels, as in a first layer, each block's windows
 * are gathered so that sums run long.
 */
final class GemmConvolution implements Convolution {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  /** Taps with fewer channels than this are gathered. */
  private static final int LEAST_DIRECT_CHANNELS = 32;

  private final Int8Kernels kernels;
  private final PackedWeights[] groups;
  private final int merged;

  /** The group at which the last set begins. */
  private final int lastGroup;

  private final int channels;
  private final boolean gathers;

  GemmConvolution(Int8Kernels kernels, Filters filters) {
    this.kernels = kernels;
    int groupOutputs = Math.max(1, filters.outputs() / filters.groups());
    int width = (kernels.gemm() == null ? 4 : 2) * PackedWeights.lanes(kernels);
    merged = Math.max(1, Math.min(filters.groups(), width / groupOutputs));
    lastGroup = filters.groups() - merged;
    channels = merged * filters.groupChannels();
    int taps = filters.taps();
    // A single vector of filters is multiplied in floats, whose widening gathers whole groups
    // itself.
    boolean isGatheredAnyway =
        channels % Int8GemmKernels.GROUP == 0 && 2 * merged * groupOutputs <= width;
    gathers = taps > 1 && channels < LEAST_DIRECT_CHANNELS && !isGatheredAnyway;
    groups = new PackedWeights[Partition.ceilDiv(filters.groups(), merged)];
    for (int group = 0; group < groups.length; group++) {
      WeightMatrix matrix = arrange(filters, Math.min(group * merged, lastGroup), merged);
      groups[group] =
          gathers
              ? PackedWeights.pack(kernels, matrix, 1, taps * channels)
              : PackedWeights.pack(kernels, matrix, taps, channels);
    }
  }

  /** Returns some groups as one matrix whose depth runs over taps and then channels. */
  private static WeightMatrix arrange(Filters filters, int firstGroup, int count) {
    int groupOutputs = filters.outputs() / filters.groups();
    int first = firstGroup * groupOutputs;
    int[] zeroPoints =
        Arrays.copyOfRange(filters.zeroPoints(), first, first + count * groupOutputs);
    int taps = filters.taps();
    int own = filters.groupChannels();
    int depth = taps * own * count;
    if (taps == 1 && count == 1) {
      return new WeightMatrix(filters.data(), first * own, 1, own, filters.signed(), zeroPoints);
    }
    byte[] source = filters.data();
    byte[] data = new byte[Math.multiplyExact(depth, zeroPoints.length)];
    for (int output = 0; output < zeroPoints.length; output++) {
      Arrays.fill(data, output * depth, (output + 1) * depth, (byte) zeroPoints[output]);
      for (int tap = 0; tap < taps; tap++) {
        int from = (first + output) * own * taps + tap;
        int to = output * depth + (tap * count + output / groupOutputs) * own;
        for (int channel = 0; channel < own; channel++) {
          data[to + channel] = source[from + channel * taps];
        }
      }
    }
    return new WeightMatrix(data, 0, 1, depth, filters.signed(), zeroPoints);
  }

  @Override
  public void run(
      byte[] images, ByteScale scale, ImageWindow window, Epilogue epilogue, Workers workers) {
    Rows all = window.rows(images, scale, workers.shared());
    for (int group = 0; group < groups.length; group++) {
      PackedWeights weights = groups[group];
      int first = Math.min(group * merged, lastGroup);
      Rows rows = group == 0 ? all : all.from(first * (channels / merged));
      Epilogue shifted = group == 0 ? epilogue : epilogue.shifted(first * (weights.width / merged));
      if (gathers) {
        multiplyGathered(rows, weights, shifted, workers);
      } else {
        Int8Gemm.multiply(kernels, rows, weights, shifted, workers);
      }
    }
  }

  private void multiplyGathered(
      Rows rows, PackedWeights weights, Epilogue epilogue, Workers workers) {
    int stride = Partition.roundUp(weights.channels + Long.BYTES, Int8GemmKernels.GROUP);
    int adjacent = adjacentTaps(rows.taps());
    Int8Gemm gemm = new Int8Gemm(kernels, weights, epilogue);
    gemm.forEachBlock(
        rows.count(),
        workers,
        (firstRow, count, fromColumn, toColumn, scratch) -> {
          Workspace space = Workspace.of(scratch);
          space.select(kernels.micro(), rows, firstRow, count);
          byte[] gathered = scratch.bytes(0, (count + 1) * stride);
          long zeros = (rows.scale().zeroPoint() & 0xFFL) * 0x0101010101010101L;
          for (int row = 0; row < count; row++) {
            int end = gather(rows, space.starts[row], adjacent, gathered, row * stride);
            // What follows a row meets zero weights, but would count towards its norm.
            LONGS.set(gathered, end, zeros);
            LONGS.set(gathered, end + Long.BYTES, zeros);
            space.starts[row] = row * stride;
          }
          Rows matrix = Rows.matrix(gathered, 0, count, stride, rows.scale());
          gemm.multiplyBlock(matrix, fromColumn, toColumn, space);
        });
  }

  /** Returns how many taps at a time lie side by side, so that one copy takes them all. */
  private int adjacentTaps(int[] taps) {
    int count = 1;
    while (count < taps.length && taps[count] == count * channels) {
      count++;
    }
    return count;
  }

  /** Copies one window and returns its end. A copy may spill up to seven bytes past that. */
  private int gather(Rows rows, int start, int adjacent, byte[] out, int offset) {
    byte[] data = rows.data();
    int[] taps = rows.taps();
    int length = adjacent * channels;
    int target = offset;
    for (int tap = 0; tap < taps.length; tap += adjacent, target += length) {
      int source = start + taps[tap];
      if (source > data.length - length - Long.BYTES) {
        System.arraycopy(data, source, out, target, length);
        continue;
      }
      for (int i = 0; i < length; i += Long.BYTES) {
        LONGS.set(out, target + i, (long) LONGS.get(data, source + i));
      }
    }
    return target;
  }
}
