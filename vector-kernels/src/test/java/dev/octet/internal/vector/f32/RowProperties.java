package dev.octet.internal.vector.f32;

import static dev.octet.internal.vector.f32.FloatCases.assertSameBits;
import static dev.octet.internal.vector.f32.FloatCases.values;
import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.Match;
import dev.octet.internal.kernel.f32.FloatKernels;
import dev.octet.internal.kernel.f32.FunctionKernels;
import dev.octet.internal.kernel.f32.Moments;
import dev.octet.internal.kernel.f32.RowKernels;
import dev.octet.internal.kernel.f32.SoftmaxRows;
import dev.octet.internal.kernel.micro.ArrayFunction;
import dev.octet.internal.math.FloatFunctions;
import dev.octet.internal.parallel.Scratch;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class RowProperties {
  private static final int MARGIN = 3;

  @FunctionalInterface
  private interface Plain {
    float of(float x, int index);
  }

  /** Also checks that nothing is written outside the range, and that it may be done in place. */
  private static void check(ArrayFunction function, Plain plain, float[] x) {
    int n = x.length - 2 * MARGIN;
    float[] expected = x.clone();
    for (int i = 0; i < n; i++) {
      expected[MARGIN + i] = plain.of(x[MARGIN + i], i);
    }
    float[] y = x.clone();
    function.apply(y, MARGIN, y, MARGIN, n);
    assertSameBits(y, expected);
  }

  @Property(tries = 200)
  void functionsEqualTheScalarOnes(@ForAll long seed, @ForAll @IntRange(max = 70) int n) {
    float[] x = values(new Random(seed), (n % 16 == 1 ? 20 * n : n) + 2 * MARGIN);
    for (FloatKernels kernels : List.of(FloatCases.PORTABLE, FloatCases.VECTOR)) {
      FunctionKernels functions = kernels.functions();
      check(functions::erf, (v, i) -> FloatFunctions.erf(v), x);
      check(functions::gelu, (v, i) -> FloatFunctions.gelu(v), x);
      check(functions::tanh, (v, i) -> FloatFunctions.tanh(v), x);
      check(functions::sigmoid, (v, i) -> FloatFunctions.sigmoid(v), x);
    }
  }

  @Property(tries = 200)
  void arithmeticRoundsEveryOperation(@ForAll long seed, @ForAll @IntRange(max = 70) int n) {
    Random random = new Random(seed);
    float[] x = values(random, n + 2 * MARGIN);
    float[] b = values(random, n + 1);
    for (FloatKernels kernels : List.of(FloatCases.PORTABLE, FloatCases.VECTOR)) {
      RowKernels rows = kernels.rows();
      check(
          (in, at, y, to, count) -> rows.add(in, at, b, 1, y, to, count),
          (v, i) -> v + b[i + 1],
          x);
      check(
          (in, at, y, to, count) -> rows.multiply(in, at, b, 1, y, to, count),
          (v, i) -> v * b[i + 1],
          x);
      check(
          (in, at, y, to, count) -> rows.scale(in, at, 0.3f, 0.7f, y, to, count),
          (v, i) -> v * 0.3f + 0.7f,
          x);
      check(
          (in, at, y, to, count) -> rows.clamp(in, at, -0f, 0f, 2f, y, to, count),
          (v, i) -> v < 0 ? 0 : v > 2 ? 2 : v,
          x);
      check(
          (in, at, y, to, count) -> rows.normalize(in, at, 0.1f, 1.7f, b, 1, y, to, count),
          (v, i) -> (v - 0.1f) / 1.7f * b[i + 1],
          x);
    }
  }

  @Property(tries = 100)
  void rotationTurnsEachPair(@ForAll long seed, @ForAll @IntRange(max = 40) int n) {
    Random random = new Random(seed);
    int half = n + 1;
    float[] x = values(random, 2 * half + MARGIN);
    float[] cos = values(random, 2 * half);
    float[] sin = values(random, 2 * half);
    float[] expected = x.clone();
    for (int i = 0, at = MARGIN; i < n; i++, at++) {
      expected[at] = x[at] * cos[i] - x[at + half] * sin[i];
      expected[at + half] = x[at + half] * cos[half + i] + x[at] * sin[half + i];
    }
    for (FloatKernels kernels : List.of(FloatCases.PORTABLE, FloatCases.VECTOR)) {
      float[] y = x.clone();
      kernels.rows().rotate(y, MARGIN, cos, sin, 0, half, y, MARGIN, half, n);
      assertSameBits(y, expected);
    }
  }

  @Property(tries = 200)
  void oneQueryChainsItsProductsInOrder(
      @ForAll long seed,
      @ForAll @IntRange(max = 150) int n,
      @ForAll @IntRange(min = 1, max = 9) int rows) {
    Random random = new Random(seed);
    int step = n + 2;
    float[] x = values(random, MARGIN + rows * step);
    float[] factors = values(random, 1 + Math.max(n, rows));
    float[] lanes = new float[rows * RowKernels.DOT_LANES];
    float[] weighed = new float[n + 2 * MARGIN];
    for (int row = 0; row < rows; row++) {
      for (int i = 0; i < n; i++) {
        float value = x[MARGIN + row * step + i];
        int lane = row * RowKernels.DOT_LANES + i % RowKernels.DOT_LANES;
        lanes[lane] = Math.fma(factors[1 + i], value, lanes[lane]);
        weighed[MARGIN + i] = Math.fma(factors[1 + row], value, weighed[MARGIN + i]);
      }
    }
    for (FloatKernels kernels : List.of(FloatCases.PORTABLE, FloatCases.VECTOR)) {
      float[] out = values(random, lanes.length);
      kernels.rows().chainByLanes(factors, 1, x, MARGIN, step, rows, n, out);
      assertSameBits(out, lanes);
      out = new float[weighed.length];
      Arrays.fill(out, MARGIN, MARGIN + n, 1f);
      kernels.rows().weighRows(factors, 1, x, MARGIN, step, rows, out, MARGIN, n);
      assertSameBits(out, weighed);
    }
  }

  @Property(tries = 100)
  void dotProductsKeepTheirLanesApart(@ForAll long seed, @ForAll @IntRange(max = 70) int n) {
    Random random = new Random(seed);
    float[] a = values(random, MARGIN + RowKernels.DOT_ROWS * (n + 1));
    float[] b = values(random, n);
    float[] expected = new float[RowKernels.DOT_ROWS * RowKernels.DOT_LANES];
    for (int row = 0; row < RowKernels.DOT_ROWS; row++) {
      for (int i = 0; i < n; i++) {
        expected[row * RowKernels.DOT_LANES + i % RowKernels.DOT_LANES] +=
            a[MARGIN + row * (n + 1) + i] * b[i];
      }
    }
    for (FloatKernels kernels : List.of(FloatCases.PORTABLE, FloatCases.VECTOR)) {
      float[] sums = values(random, expected.length);
      kernels.rows().dotsByLanes(a, MARGIN, n + 1, b, n, sums);
      assertSameBits(sums, expected);
    }
  }

  @Property(tries = 50)
  void runningMomentsFollowEachRow(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = Moments.ROWS) int rows,
      @ForAll @IntRange(min = 1, max = 300) int n) {
    float[] x = values(new Random(seed), rows * n);
    float[] expected = new float[2 * rows];
    for (int row = 0; row < rows; row++) {
      float mean = 0f;
      float squares = 0f;
      for (int j = 0; j < n; j++) {
        float distance = x[row * n + j] - mean;
        mean += distance / (j + 1);
        squares += distance * (x[row * n + j] - mean);
      }
      expected[2 * row] = mean;
      expected[2 * row + 1] = squares / n;
    }
    for (FloatKernels kernels : List.of(FloatCases.PORTABLE, FloatCases.VECTOR)) {
      float[] moments = new float[2 * rows];
      Moments.running(kernels.rows(), x, 0, rows, n, moments, new Scratch());
      assertSameBits(moments, expected);
    }
  }

  @Property(tries = 200)
  void softmaxSumsInTheLanesThatWereAskedFor(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 70) int n, @ForAll Match match) {
    float[] x = values(new Random(seed), n + 2 * MARGIN);
    float max = Float.NEGATIVE_INFINITY;
    for (int i = 0; i < n; i++) {
      max = Math.max(max, x[MARGIN + i]);
    }
    boolean wide = match == Match.AVX512;
    float[] e = new float[n];
    float[] lanes = new float[16];
    for (int i = 0; i < n; i++) {
      e[i] =
          FloatFunctions.exp(
              x[MARGIN + i] - max, wide ? -103.972084f : -88.37626f, wide ? -100 : -127);
      lanes[i % (wide ? 16 : 8)] += e[i];
    }
    for (int lane = 0; lane < 8; lane++) {
      lanes[lane] += lanes[lane + 8];
    }
    for (FloatKernels kernels : List.of(FloatCases.PORTABLE, FloatCases.VECTOR)) {
      check(
          new SoftmaxRows(kernels, match)::softmax,
          (v, i) -> e[i] * (1f / PlainSums.tree(lanes)),
          x);
    }
  }

  @Property(tries = 100)
  void rowsTakenTogetherHaveTheSoftmaxOfEachAlone(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 40) int n, @ForAll Match match) {
    int rows = 11;
    float[] actual = values(new Random(seed), rows * n + 2 * MARGIN);
    float[] expected = actual.clone();
    for (int at = MARGIN; at < MARGIN + rows * n; at += n) {
      new SoftmaxRows(FloatCases.PORTABLE, match).softmax(actual, at, expected, at, n);
    }
    new SoftmaxRows(FloatCases.VECTOR, match).softmaxInPlace(actual, MARGIN, rows, n);
    assertSameBits(actual, expected);
  }

  @Property(tries = 200)
  void aRangeIsThatOfTheSortedValues(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 70) int n) {
    float[] x = values(new Random(seed), n + 2 * MARGIN);
    float[] sorted = Arrays.copyOfRange(x, MARGIN, MARGIN + n);
    Arrays.sort(sorted);
    for (FloatKernels kernels : List.of(FloatCases.PORTABLE, FloatCases.VECTOR)) {
      float[] range = new float[2];
      kernels.rows().range(x, MARGIN, n, range);
      if (Float.isNaN(sorted[n - 1])) {
        assertThat(Float.isNaN(range[0]) || Float.isNaN(range[1])).isTrue();
      } else {
        assertSameBits(range, new float[] {sorted[0], sorted[n - 1]});
      }
    }
  }
}
