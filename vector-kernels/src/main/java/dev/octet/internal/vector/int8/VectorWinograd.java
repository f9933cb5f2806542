package dev.octet.internal.vector.int8;

import static dev.octet.internal.kernel.int8.Int8GemmKernels.GROUP;
import static dev.octet.internal.kernel.int8.WinogradKernels.TERM_SHEET;
import static dev.octet.internal.kernel.int8.WinogradKernels.TERM_STEP;
import static dev.octet.internal.vector.Species.FLOAT;
import static dev.octet.internal.vector.Species.FLOATS;
import static dev.octet.internal.vector.Species.INT;
import static dev.octet.internal.vector.Species.INTS;
import static dev.octet.internal.vector.Species.LANES;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.I2F;
import static jdk.incubator.vector.VectorOperators.LSHL;

import dev.octet.internal.kernel.int8.WinogradKernels;
import dev.octet.internal.kernel.micro.FloatTiles;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/** Winograd's transforms on the Vector API. */
final class VectorWinograd implements WinogradKernels {
  @Override
  public void spread(float[] lines, int start, int cells, float[] terms, int offset) {
    for (int lane = 0; lane < GROUP; lane += LANES) {
      spreadVector(lines, start + lane, cells, terms, offset + lane);
    }
  }

  /** Along each axis, pixels {@code a, b, c, d} become {@code a - c, b + c, c - b, b - d}. */
  static void spreadVector(float[] lines, int start, int cells, float[] terms, int offset) {
    if (KernelWarmUp.isEmpty(cells)) {
      return;
    }
    for (int cell = 0; cell < Math.min(cells, CELLS); cell++) {
      int from = start + cell * 2 * GROUP;
      int to = offset + cell * FloatTiles.LEFT_PITCH;
      FloatVector d00 = FLOAT.cast(FLOATS.fromArray(lines, from));
      FloatVector d01 = FLOAT.cast(FLOATS.fromArray(lines, from + GROUP));
      FloatVector d02 = FLOAT.cast(FLOATS.fromArray(lines, from + 2 * GROUP));
      FloatVector d03 = FLOAT.cast(FLOATS.fromArray(lines, from + 3 * GROUP));
      FloatVector t00 = FLOAT.cast(d00.sub(d02));
      FloatVector t01 = FLOAT.cast(d01.add(d02));
      FloatVector t02 = FLOAT.cast(d02.sub(d01));
      FloatVector t03 = FLOAT.cast(d01.sub(d03));
      FloatVector d20 = FLOAT.cast(FLOATS.fromArray(lines, from + 2 * LINE_PITCH));
      FloatVector d21 = FLOAT.cast(FLOATS.fromArray(lines, from + 2 * LINE_PITCH + GROUP));
      FloatVector d22 = FLOAT.cast(FLOATS.fromArray(lines, from + 2 * LINE_PITCH + 2 * GROUP));
      FloatVector d23 = FLOAT.cast(FLOATS.fromArray(lines, from + 2 * LINE_PITCH + 3 * GROUP));
      FloatVector t20 = FLOAT.cast(d20.sub(d22));
      FloatVector t21 = FLOAT.cast(d21.add(d22));
      FloatVector t22 = FLOAT.cast(d22.sub(d21));
      FloatVector t23 = FLOAT.cast(d21.sub(d23));
      FLOAT.cast(t00.sub(t20)).intoArray(terms, to);
      FLOAT.cast(t01.sub(t21)).intoArray(terms, to + TERM_STEP);
      FLOAT.cast(t02.sub(t22)).intoArray(terms, to + 2 * TERM_STEP);
      FLOAT.cast(t03.sub(t23)).intoArray(terms, to + 3 * TERM_STEP);

      FloatVector d10 = FLOAT.cast(FLOATS.fromArray(lines, from + LINE_PITCH));
      FloatVector d11 = FLOAT.cast(FLOATS.fromArray(lines, from + LINE_PITCH + GROUP));
      FloatVector d12 = FLOAT.cast(FLOATS.fromArray(lines, from + LINE_PITCH + 2 * GROUP));
      FloatVector d13 = FLOAT.cast(FLOATS.fromArray(lines, from + LINE_PITCH + 3 * GROUP));
      FloatVector t10 = FLOAT.cast(d10.sub(d12));
      FloatVector t11 = FLOAT.cast(d11.add(d12));
      FloatVector t12 = FLOAT.cast(d12.sub(d11));
      FloatVector t13 = FLOAT.cast(d11.sub(d13));
      FLOAT.cast(t10.add(t20)).intoArray(terms, to + 4 * TERM_STEP);
      FLOAT.cast(t11.add(t21)).intoArray(terms, to + 5 * TERM_STEP);
      FLOAT.cast(t12.add(t22)).intoArray(terms, to + 6 * TERM_STEP);
      FLOAT.cast(t13.add(t23)).intoArray(terms, to + 7 * TERM_STEP);
      FLOAT.cast(t20.sub(t10)).intoArray(terms, to + TERM_SHEET);
      FLOAT.cast(t21.sub(t11)).intoArray(terms, to + TERM_SHEET + TERM_STEP);
      FLOAT.cast(t22.sub(t12)).intoArray(terms, to + TERM_SHEET + 2 * TERM_STEP);
      FLOAT.cast(t23.sub(t13)).intoArray(terms, to + TERM_SHEET + 3 * TERM_STEP);

      FloatVector d30 = FLOAT.cast(FLOATS.fromArray(lines, from + 3 * LINE_PITCH));
      FloatVector d31 = FLOAT.cast(FLOATS.fromArray(lines, from + 3 * LINE_PITCH + GROUP));
      FloatVector d32 = FLOAT.cast(FLOATS.fromArray(lines, from + 3 * LINE_PITCH + 2 * GROUP));
      FloatVector d33 = FLOAT.cast(FLOATS.fromArray(lines, from + 3 * LINE_PITCH + 3 * GROUP));
      FloatVector t30 = FLOAT.cast(d30.sub(d32));
      FloatVector t31 = FLOAT.cast(d31.add(d32));
      FloatVector t32 = FLOAT.cast(d32.sub(d31));
      FloatVector t33 = FLOAT.cast(d31.sub(d33));
      FLOAT.cast(t10.sub(t30)).intoArray(terms, to + TERM_SHEET + 4 * TERM_STEP);
      FLOAT.cast(t11.sub(t31)).intoArray(terms, to + TERM_SHEET + 5 * TERM_STEP);
      FLOAT.cast(t12.sub(t32)).intoArray(terms, to + TERM_SHEET + 6 * TERM_STEP);
      FLOAT.cast(t13.sub(t33)).intoArray(terms, to + TERM_SHEET + 7 * TERM_STEP);
    }
  }

  @Override
  public void widenWeights(int[] pairs, int start, int depth, float[] panel, int offset, int step) {
    if (KernelWarmUp.isEmpty(depth)) {
      return;
    }
    for (int i = 0, to = offset; i < depth * LANES; i += LANES, to += step) {
      IntVector two = INT.cast(INTS.fromArray(pairs, start + i));
      FLOAT
          .cast(INT.cast(INT.cast(two.lanewise(LSHL, 16)).lanewise(ASHR, 16)).convert(I2F, 0))
          .intoArray(panel, to);
      FLOAT.cast(INT.cast(two.lanewise(ASHR, 16)).convert(I2F, 0)).intoArray(panel, to + LANES);
    }
  }

  /**
   * Along each axis, sums {@code a, b, c, d} become {@code a + (b + c) / 2} and {@code (b - c) / 2
   * - d}. The middle two are both even or both odd, and floats hold even numbers twice as far.
   */
  @Override
  public void combine(float[] in, int start, int line, int cells, float[] sums, int offset) {
    if (KernelWarmUp.isEmpty(cells)) {
      return;
    }
    FloatVector half = FLOAT.cast(FloatVector.broadcast(FLOATS, 0.5f));
    FloatVector sign = FLOAT.cast(FloatVector.broadcast(FLOATS, (float) (1 - 2 * line)));
    int outer = start + line * 3 * SUM_SHEET;
    for (int cell = 0; cell < Math.min(cells, CELLS); cell++) {
      int edge = outer + cell * FloatTiles.SUM_PITCH;
      FloatVector edge0 = FLOAT.cast(FLOATS.fromArray(in, edge));
      FloatVector edge1 = FLOAT.cast(FLOATS.fromArray(in, edge + SUM_STEP));
      FloatVector edge2 = FLOAT.cast(FLOATS.fromArray(in, edge + 2 * SUM_STEP));
      FloatVector edge3 = FLOAT.cast(FLOATS.fromArray(in, edge + 3 * SUM_STEP));
      FloatVector edgeLeft = FLOAT.cast(FLOAT.cast(edge1.add(edge2)).fma(half, edge0));
      FloatVector edgeGap = FLOAT.cast(edge1.sub(edge2));
      FloatVector edgeRight = FLOAT.cast(FLOAT.cast(edgeGap.mul(half)).sub(edge3));
      int upper = start + SUM_SHEET + cell * FloatTiles.SUM_PITCH;
      FloatVector upper0 = FLOAT.cast(FLOATS.fromArray(in, upper));
      FloatVector upper1 = FLOAT.cast(FLOATS.fromArray(in, upper + SUM_STEP));
      FloatVector upper2 = FLOAT.cast(FLOATS.fromArray(in, upper + 2 * SUM_STEP));
      FloatVector upper3 = FLOAT.cast(FLOATS.fromArray(in, upper + 3 * SUM_STEP));
      FloatVector upperLeft = FLOAT.cast(FLOAT.cast(upper1.add(upper2)).fma(half, upper0));
      FloatVector upperGap = FLOAT.cast(upper1.sub(upper2));
      FloatVector upperRight = FLOAT.cast(FLOAT.cast(upperGap.mul(half)).sub(upper3));
      int lower = start + 2 * SUM_SHEET + cell * FloatTiles.SUM_PITCH;
      FloatVector lower0 = FLOAT.cast(FLOATS.fromArray(in, lower));
      FloatVector lower1 = FLOAT.cast(FLOATS.fromArray(in, lower + SUM_STEP));
      FloatVector lower2 = FLOAT.cast(FLOATS.fromArray(in, lower + 2 * SUM_STEP));
      FloatVector lower3 = FLOAT.cast(FLOATS.fromArray(in, lower + 3 * SUM_STEP));
      FloatVector lowerLeft = FLOAT.cast(FLOAT.cast(lower1.add(lower2)).fma(half, lower0));
      FloatVector lowerGap = FLOAT.cast(lower1.sub(lower2));
      FloatVector lowerRight = FLOAT.cast(FLOAT.cast(lowerGap.mul(half)).sub(lower3));
      FloatVector left = FLOAT.cast(lowerLeft.fma(sign, upperLeft));
      FLOAT
          .cast(left.fma(half, edgeLeft.mul(sign)))
          .intoArray(sums, offset + cell * 2 * PIXEL_PITCH);
      FloatVector right = FLOAT.cast(lowerRight.fma(sign, upperRight));
      FLOAT
          .cast(right.fma(half, edgeRight.mul(sign)))
          .intoArray(sums, offset + cell * 2 * PIXEL_PITCH + PIXEL_PITCH);
    }
  }
}
