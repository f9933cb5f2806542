package dev.octet.internal.vector.int8;

import static dev.octet.internal.kernel.int8.BlockWeights.WIDTH;
import static dev.octet.internal.vector.int8.Species.FLOATS;
import static dev.octet.internal.vector.int8.Species.INTS;
import static dev.octet.internal.vector.int8.Species.LANES;
import static jdk.incubator.vector.VectorOperators.I2F;
import static jdk.incubator.vector.VectorOperators.LSHR;

import dev.octet.internal.kernel.int8.BlockKernels;
import dev.octet.internal.kernel.int8.BlockWeights;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/** Products with blockwise weights on the Vector API. */
final class VectorBlockKernels implements BlockKernels {
  @Override
  public void dequantize(BlockWeights.Columns strip, int first, int depth, float[] panel) {
    int bits = strip.format().bits();
    int perWord = strip.format().perWord();
    for (int k = 0; k < depth; k += perWord) {
      int word = (first + k) / perWord * WIDTH;
      int block = (first + k) / strip.format().blockSize() * WIDTH;
      for (int i = 0; i < WIDTH; i += LANES) {
        IntVector fields = IntVector.fromArray(INTS, strip.words(), word + i);
        FloatVector zeroPoints = FloatVector.fromArray(FLOATS, strip.zeroPoints(), block + i);
        FloatVector scales = FloatVector.fromArray(FLOATS, strip.scales(), block + i);
        for (int at = k * WIDTH + i; at < (k + perWord) * WIDTH; at += WIDTH) {
          FloatVector values = (FloatVector) fields.and((1 << bits) - 1).convert(I2F, 0);
          values.sub(zeroPoints).mul(scales).intoArray(panel, at);
          fields = fields.lanewise(LSHR, bits);
        }
      }
    }
  }

  @Override
  public void accumulate(
      float[] in, int start, int stride, int rows, float[] panel, int depth, float[] sums) {
    for (int column = 0; column < WIDTH; column += 4 * LANES) {
      int row = 0;
      for (; row + 1 < rows; row += 2) {
        accumulateTwo(
            in, start + row * stride, stride, panel, column, depth, sums, row * WIDTH + column);
      }
      if (row < rows) {
        accumulateOne(in, start + row * stride, panel, column, depth, sums, row * WIDTH + column);
      }
    }
  }

  private static void accumulateOne(
      float[] in, int start, float[] panel, int column, int depth, float[] sums, int at) {
    FloatVector s0 = FloatVector.fromArray(FLOATS, sums, at);
    FloatVector s1 = FloatVector.fromArray(FLOATS, sums, at + LANES);
    FloatVector s2 = FloatVector.fromArray(FLOATS, sums, at + 2 * LANES);
    FloatVector s3 = FloatVector.fromArray(FLOATS, sums, at + 3 * LANES);
    for (int k = 0; k < depth; k++) {
      FloatVector a = FloatVector.broadcast(FLOATS, in[start + k]);
      s0 = a.fma(FloatVector.fromArray(FLOATS, panel, k * WIDTH + column), s0);
      s1 = a.fma(FloatVector.fromArray(FLOATS, panel, k * WIDTH + column + LANES), s1);
      s2 = a.fma(FloatVector.fromArray(FLOATS, panel, k * WIDTH + column + 2 * LANES), s2);
      s3 = a.fma(FloatVector.fromArray(FLOATS, panel, k * WIDTH + column + 3 * LANES), s3);
    }
    s0.intoArray(sums, at);
    s1.intoArray(sums, at + LANES);
    s2.intoArray(sums, at + 2 * LANES);
    s3.intoArray(sums, at + 3 * LANES);
  }

  private static void accumulateTwo(
      float[] in,
      int start,
      int stride,
      float[] panel,
      int column,
      int depth,
      float[] sums,
      int at) {
    FloatVector s00 = FloatVector.fromArray(FLOATS, sums, at);
    FloatVector s01 = FloatVector.fromArray(FLOATS, sums, at + LANES);
    FloatVector s02 = FloatVector.fromArray(FLOATS, sums, at + 2 * LANES);
    FloatVector s03 = FloatVector.fromArray(FLOATS, sums, at + 3 * LANES);
    FloatVector s10 = FloatVector.fromArray(FLOATS, sums, at + WIDTH);
    FloatVector s11 = FloatVector.fromArray(FLOATS, sums, at + WIDTH + LANES);
    FloatVector s12 = FloatVector.fromArray(FLOATS, sums, at + WIDTH + 2 * LANES);
    FloatVector s13 = FloatVector.fromArray(FLOATS, sums, at + WIDTH + 3 * LANES);
    for (int k = 0; k < depth; k++) {
      FloatVector a0 = FloatVector.broadcast(FLOATS, in[start + k]);
      FloatVector a1 = FloatVector.broadcast(FLOATS, in[start + stride + k]);
      FloatVector w0 = FloatVector.fromArray(FLOATS, panel, k * WIDTH + column);
      s00 = a0.fma(w0, s00);
      s10 = a1.fma(w0, s10);
      FloatVector w1 = FloatVector.fromArray(FLOATS, panel, k * WIDTH + column + LANES);
      s01 = a0.fma(w1, s01);
      s11 = a1.fma(w1, s11);
      FloatVector w2 = FloatVector.fromArray(FLOATS, panel, k * WIDTH + column + 2 * LANES);
      s02 = a0.fma(w2, s02);
      s12 = a1.fma(w2, s12);
      FloatVector w3 = FloatVector.fromArray(FLOATS, panel, k * WIDTH + column + 3 * LANES);
      s03 = a0.fma(w3, s03);
      s13 = a1.fma(w3, s13);
    }
    s00.intoArray(sums, at);
    s01.intoArray(sums, at + LANES);
    s02.intoArray(sums, at + 2 * LANES);
    s03.intoArray(sums, at + 3 * LANES);
    s10.intoArray(sums, at + WIDTH);
    s11.intoArray(sums, at + WIDTH + LANES);
    s12.intoArray(sums, at + WIDTH + 2 * LANES);
    s13.intoArray(sums, at + WIDTH + 3 * LANES);
  }
}
