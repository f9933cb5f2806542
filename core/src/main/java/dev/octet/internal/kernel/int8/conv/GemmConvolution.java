package dev.octet.internal.kernel.int8.conv;

import dev.octet.internal.kernel.chain.Epilogue;
import dev.octet.internal.kernel.conv.Partition;
import dev.octet.internal.kernel.int8.Int8Kernels;
import dev.octet.internal.kernel.int8.WeightMatrix;
import dev.octet.internal.kernel.int8.gemm.Int8Gemm;
import dev.octet.internal.kernel.int8.gemm.PackedWeights;
import dev.octet.internal.kernel.int8.gemm.Rows;
import dev.octet.internal.math.ByteScale;
import dev.octet.internal.parallel.Workers;
import java.util.Arrays;

/**
 * A convolution as one product for each group, reading the images in place.
 *
 * <p>Groups narrower than two vectors are merged, with zeros between them; the last such set may
 * overlap the one before. Where a tap has few channels, all taps' weights are packed as one run,
 * without the padding that would be most of the depth.
 */
final class GemmConvolution implements Convolution {
  /** Taps with fewer channels than this are packed tightly. */
  private static final int LEAST_PADDED_CHANNELS = 32;

  private final Int8Kernels kernels;
  private final PackedWeights[] groups;
  private final int merged;

  /** The group at which the last set begins. */
  private final int lastGroup;

  private final int channels;
  private final boolean isTight;

  GemmConvolution(Int8Kernels kernels, Filters filters) {
    this.kernels = kernels;
    int groupOutputs = Math.max(1, filters.outputs() / filters.groups());
    int width = (kernels.gemm() == null ? 4 : 2) * PackedWeights.lanes(kernels);
    merged = Math.max(1, Math.min(filters.groups(), width / groupOutputs));
    lastGroup = filters.groups() - merged;
    channels = merged * filters.groupChannels();
    int taps = filters.taps();
    isTight = channels < LEAST_PADDED_CHANNELS;
    groups = new PackedWeights[Partition.ceilDiv(filters.groups(), merged)];
    for (int group = 0; group < groups.length; group++) {
      WeightMatrix matrix = arrange(filters, Math.min(group * merged, lastGroup), merged);
      groups[group] =
          isTight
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
      Int8Gemm.multiply(kernels, isTight ? rows.inRuns(channels) : rows, weights, shifted, workers);
    }
  }
}
