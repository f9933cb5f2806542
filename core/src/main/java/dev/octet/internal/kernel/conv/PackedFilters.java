package dev.octet.internal.kernel.conv;

import dev.octet.internal.kernel.chain.Block;
import dev.octet.internal.kernel.micro.Formula;
import dev.octet.internal.kernel.micro.MicroKernels;
import dev.octet.internal.kernel.micro.Pass;
import dev.octet.internal.kernel.micro.PerColumn;
import dev.octet.internal.math.ByteScale;
import org.jspecify.annotations.Nullable;

/**
 * The filters of a dense convolution as panels. Quantized ones stay bytes until a panel is made.
 */
public final class PackedFilters implements Panels {
  private final MicroKernels kernels;
  private final int filters;
  private final int depth;

  /** Floats or bytes, by vector of filters, position in the filter and lane. */
  private final Object packed;

  private final @Nullable Pass dequantization;

  private PackedFilters(
      MicroKernels kernels, int filters, int depth, Object packed, @Nullable Pass dequantization) {
    this.kernels = kernels;
    this.filters = filters;
    this.depth = depth;
    this.packed = packed;
    this.dequantization = dequantization;
  }

  /** Packs filters that lie one after another. */
  public static PackedFilters of(
      MicroKernels kernels, int filters, int depth, Depthwise.Weights source) {
    int lanes = kernels.lanes();
    float[] packed = new float[Math.multiplyExact(columns(filters, lanes), depth)];
    for (int column = 0; column < columns(filters, lanes); column++) {
      int filter = Block.trueColumn(column, filters, lanes);
      for (int k = 0, at = column / lanes * lanes * depth + column % lanes;
          filter >= 0 && k < depth;
          k++, at += lanes) {
        packed[at] = source.at(filter, k);
      }
    }
    return new PackedFilters(kernels, filters, depth, packed, null);
  }

  /**
   * The same for bytes with one zero point.
   *
   * @param scales one for each filter
   */
  public static PackedFilters of(
      MicroKernels kernels, int depth, byte[] source, ByteScale zero, float[] scales) {
    int lanes = kernels.lanes();
    int columns = columns(scales.length, lanes);
    byte[] packed = new byte[Math.multiplyExact(columns, depth)];
    float[] factors = new float[columns];
    for (int column = 0; column < columns; column++) {
      int filter = Block.trueColumn(column, scales.length, lanes);
      for (int k = 0, at = column / lanes * lanes * depth + column % lanes;
          filter >= 0 && k < depth;
          k++, at += lanes) {
        packed[at] = source[filter * depth + k];
      }
      factors[column] = filter < 0 ? 0 : scales[filter];
    }
    Pass pass = new Pass(Formula.DEQUANTIZE);
    pass.mask = zero.mask();
    pass.inputZeroPoint = zero.zeroPoint();
    pass.factor = PerColumn.of(factors, 0);
    return new PackedFilters(kernels, scales.length, depth, packed, pass);
  }

  private static int columns(int filters, int lanes) {
    return (filters + lanes - 1) & -lanes;
  }

  @Override
  public int width() {
    return filters;
  }

  public int depth() {
    return depth;
  }

  @Override
  public void fill(int vector, int firstRow, int rows, float[] out, int at, int step) {
    int lanes = kernels.lanes();
    int from = (vector * depth + firstRow) * lanes;
    if (dequantization == null) {
      kernels.copy(false, 1).run(packed, from, 0, lanes, 0, 0, 1, rows, out, at, 0, step);
    } else {
      kernels
          .pass(Formula.DEQUANTIZE)
          .run(
              dequantization,
              vector * lanes,
              lanes,
              rows,
              packed,
              from,
              lanes,
              packed,
              0,
              0,
              out,
              at,
              step);
    }
  }

  /** Writes the filters as floats, one after another. */
  public void unpack(float[] all) {
    int lanes = kernels.lanes();

    float[] panel = new float[depth * lanes];
    for (int first = 0; first < filters; first += lanes) {
      fill(first / lanes, 0, depth, panel, 0, lanes);
      for (int lane = 0; lane < Math.min(lanes, filters); lane++) {
        for (int k = 0, at = Block.trueColumn(first + lane, filters, lanes) * depth;
            k < depth;
            k++) {
          all[at + k] = panel[k * lanes + lane];
        }
      }
    }
  }
}
