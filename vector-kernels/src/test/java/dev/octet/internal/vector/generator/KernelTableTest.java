package dev.octet.internal.vector.generator;

import static dev.octet.internal.vector.Species.LANES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.internal.kernel.int8.Accumulators;
import dev.octet.internal.kernel.int8.Int8GemmKernels;
import dev.octet.internal.kernel.int8.PackedDoubleKernels;
import dev.octet.internal.kernel.micro.DepthwiseKernel;
import dev.octet.internal.kernel.micro.FieldKernel;
import dev.octet.internal.kernel.micro.FloatTiles;
import dev.octet.internal.kernel.micro.Formula;
import dev.octet.internal.kernel.micro.GemmKernel;
import dev.octet.internal.kernel.micro.GemmKernel.Family;
import dev.octet.internal.kernel.micro.MicroKernels;
import dev.octet.internal.kernel.micro.Pass;
import dev.octet.internal.kernel.micro.PerColumn;
import dev.octet.internal.kernel.micro.PortableMicroKernels;
import dev.octet.internal.math.ByteScale;
import dev.octet.internal.math.FloatFunctions;
import dev.octet.internal.vector.Values;
import dev.octet.internal.vector.VectorMicroKernels;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds every line of the table to plain Java, so a new kernel needs no test of its own. */
class KernelTableTest {
  private static final int TRIES = 6;
  private static final int ROWS = 23;
  private static final MicroKernels PORTABLE = new PortableMicroKernels(LANES);

  /** The nibble kernels read each other's layouts, so ElementKernelsTest holds them together. */
  static Stream<Named<Template>> kernels() {
    return KernelTable.LINES.stream()
        .map(line -> line.template())
        .filter(each -> !(each instanceof NibbleTemplate || each instanceof NibbleScaleTemplate))
        .map(each -> Named.of(each.name(), each));
  }

  @ParameterizedTest
  @MethodSource("kernels")
  void givesTheBitsOfPlainJava(Template template) {
    MicroKernels kernels =
        new VectorMicroKernels(
            !(template instanceof GemmTemplate gemm) || gemm.registers() == 32, "");
    for (int seed = 0; seed < TRIES; seed++) {
      Random random = new Random(seed);
      if (template instanceof GemmTemplate gemm) {
        gemm(gemm, kernels, random);
      } else if (template instanceof PassTemplate pass) {
        pass(pass, kernels, random);
      } else if (template instanceof DepthwiseTemplate depthwise) {
        depthwise(depthwise.taps(), kernels, random);
      } else if (template instanceof CopyTemplate copy) {
        copy(copy, kernels, random);
      } else if (template instanceof FieldTemplate fields) {
        fields(fields.kind(), kernels, random);
      } else {
        clear(((ClearTemplate) template).type(), kernels);
      }
    }
  }

  private static void fields(FieldKernel.Kind kind, MicroKernels kernels, Random random) {
    int[] in = random.ints(3L * LANES + 1).toArray();
    float[] expected = new float[25 * LANES];
    float[] actual = expected.clone();
    PORTABLE.fields(kind).run(in, 1, 3 * LANES, 8, expected);
    kernels.fields(kind).run(in, 1, 3 * LANES, 8, actual);
    assertThat(actual).isEqualTo(expected);
  }

  private static Object array(String type, Formula formula, Random random) {
    int count = ROWS * (2 * LANES + 3);
    boolean areSums = formula == Formula.TO_INTS || formula.name().endsWith("_FLOATS");
    return switch (type) {
      case "byte" -> Values.bytes(random, count);
      case "int" ->
          random.ints(count).map(value -> value >> random.nextInt(Integer.SIZE)).toArray();
      default ->
          areSums
              ? Values.wholeFloats(random, count, Formula.MOST_WHOLE)
              : Values.floats(random, count, 6);
    };
  }

  private static void pass(PassTemplate template, MicroKernels kernels, Random random) {
    Formula formula = template.formula();
    ByteScale scale = Values.scale(random);
    Pass pass = new Pass(formula);
    pass.biases =
        random.ints(3L * LANES).map(bias -> bias >> random.nextInt(1, Integer.SIZE)).toArray();
    pass.multipliers = Values.floats(random, 3 * LANES, 20);
    if (random.nextBoolean()) {
      pass.factor = PerColumn.of(Values.floats(random, 3 * LANES, 20), 1);
      pass.addend = PerColumn.of(Values.floats(random, 3 * LANES, 20), 0);
      pass.lastFactor = PerColumn.all(0.25f);
    }
    pass.scale = Math.max(scale.scale(), 1e-3f);
    pass.zeroPoint = scale.zeroPoint();
    pass.inputZeroPoint = random.nextInt(128);
    pass.min = scale.min();
    pass.mask = scale.mask();
    pass.alpha =
        formula == Formula.QUANTIZE_BY_RECIPROCAL ? 1 / pass.scale : random.nextFloat() - 0.3f;
    pass.beta = random.nextFloat() * 6 + (formula == Formula.RECTIFY ? 1 : -1);
    pass.gamma = random.nextFloat();
    Object in = array(template.in(), formula, random);
    Object other =
        array(template.other().isEmpty() ? "float" : template.other(), Formula.ADD, random);
    if (formula == Formula.ERF || formula == Formula.GELU) {
      float[] starts = (float[]) other;
      IntStream.range(0, starts.length)
          .forEach(i -> starts[i] = FloatFunctions.erfStart(starts[i]));
    }
    for (int count : new int[] {LANES, 2 * LANES}) {
      List<Object> results = new ArrayList<>();
      for (MicroKernels each : List.of(kernels, PORTABLE)) {
        Object out = array(template.out(), formula, new Random(0));
        each.pass(formula)
            .run(pass, 2, count, ROWS, in, 1, count + 2, other, 2, count, out, 1, count + 1);
        results.add(out);
      }
      Values.assertSame(results.get(0), results.get(1), formula + " on " + count);
    }
  }

  private static void gemm(GemmTemplate template, MicroKernels kernels, Random random) {
    GemmKernel kernel =
        Arrays.stream(
                Objects.requireNonNull(kernels.tiles())
                    .kernels(template.family(), template.vectors()))
            .filter(each -> each.rows == template.rows())
            .findFirst()
            .orElseThrow();
    Family family = template.family();
    int lanes = family == Family.DOUBLES ? LANES / 2 : LANES;
    int leftPitch =
        switch (family) {
          case FLOATS -> FloatTiles.LEFT_PITCH;
          case PLANAR -> 1;
          case DOUBLES -> PackedDoubleKernels.PITCH;
          case INT16 -> Int8GemmKernels.INT16_PITCH;
        };
    int sumPitch =
        family == Family.INT16
            ? Accumulators.STRIDE
            : family == Family.DOUBLES ? PackedDoubleKernels.PACKED_PITCH : FloatTiles.SUM_PITCH;
    int panelPitch = template.panelVectors() * lanes;
    int depth = 1 + random.nextInt(9);
    boolean accumulates = family == Family.INT16 || random.nextBoolean();
    int repeats = family == Family.DOUBLES ? 1 : 2;
    int alpha = repeats;
    int rows = family == Family.INT16 ? kernel.rows : repeats * kernel.rows;
    int steps = family == Family.INT16 ? 2 * depth : depth;
    int[] offsets =
        family == Family.PLANAR
            ? random.ints(depth + 1, 0, 50).toArray()
            : IntStream.range(-1, steps).toArray();
    // Small whole numbers are exact in every type, and as ints they are two shorts.
    int[] left =
        random
            .ints(rows * leftPitch + 60, -9, 9)
            .map(value -> family == Family.INT16 ? value * 0x30001 : value)
            .toArray();
    int[] panel =
        random
            .ints(steps * panelPitch + 3, -9, 9)
            .map(value -> family == Family.INT16 ? value * 0x50001 : value)
            .toArray();
    int[] sums = random.ints((rows + 1L + GemmKernel.SPARE_ROWS) * sumPitch, -9, 9).toArray();
    Object actual = as(family, sums);
    kernel.run(
        as(family, left),
        1,
        offsets,
        1,
        as(family, panel),
        3,
        depth,
        repeats,
        actual,
        2,
        accumulates,
        alpha);
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < kernel.vectors * lanes; column++) {
        int sum = 0;
        for (int k = 0; k < steps; k++) {
          int a = left[1 + row * leftPitch + offsets[k + 1]];
          int b = panel[3 + k * panelPitch + column];
          sum += family == Family.INT16 ? (short) a * (short) b + (a >> 16) * (b >> 16) : a * b;
        }
        int at = 2 + row * sumPitch + column;
        sums[at] = accumulates ? sums[at] + (family == Family.INT16 ? sum : alpha * sum) : sum;
      }
    }
    for (int i = 0; i < rows * sumPitch; i++) {
      assertThat(Array.getDouble(actual, i)).isEqualTo(sums[i]);
    }
  }

  private static Object as(Family family, int[] values) {
    Object array =
        Array.newInstance(
            family == Family.INT16
                ? int.class
                : family == Family.DOUBLES ? double.class : float.class,
            values.length);
    IntStream.range(0, values.length).forEach(i -> Array.setInt(array, i, values[i]));
    return array;
  }

  private static void depthwise(DepthwiseKernel.Taps taps, MicroKernels kernels, Random random) {
    int count =
        taps == DepthwiseKernel.Taps.IN_FOURS ? 4 * random.nextInt(3) + 1 : 1 + random.nextInt(4);
    float[] actual =
        taps == DepthwiseKernel.Taps.IN_FOURS
            ? Values.floats(random, 120 * LANES, 200)
            : Values.wholeFloats(random, 120 * LANES, 255);
    float[] expected = actual.clone();
    int[] offsets = random.ints(count, 0, 20 * LANES).toArray();
    int[] single =
        IntStream.range(0, count * taps.run)
            .map(tap -> offsets[tap / taps.run] + tap % taps.run * 2 * LANES)
            .toArray();
    int[] tiles = {1, 80 * LANES, 5 * LANES, 100 * LANES};
    kernels.depthwise(taps).run(actual, tiles, 2, offsets, count, 50 * LANES, LANES);
    PORTABLE.depthwise(taps).run(expected, tiles, 2, single, single.length, 50 * LANES, LANES);
    Values.assertSame(actual, expected, taps.name());
  }

  private static void copy(CopyTemplate template, MicroKernels kernels, Random random) {
    boolean fromBytes = template.fromBytes();
    Object in = fromBytes ? Values.bytes(random, 20 * LANES) : Values.floats(random, 20 * LANES, 6);
    ByteScale scale = Values.scale(random);
    for (int step : new int[] {2 * LANES, FloatTiles.LEFT_PITCH, 2 * LANES + 1}) {
      List<float[]> results = List.of(new float[8 * step], new float[8 * step]);
      for (int i = 0; i < 2; i++) {
        (i == 0 ? kernels : PORTABLE)
            .copy(fromBytes, template.vectors())
            .run(
                in,
                1,
                7 * LANES,
                LANES + 1,
                scale.mask(),
                scale.zeroPoint(),
                2,
                3,
                results.get(i),
                2,
                3 * step,
                step);
      }
      Values.assertSame(results.get(0), results.get(1), "a step of " + step);
    }
  }

  private static void clear(Code.Element type, MicroKernels kernels) {
    int[] values = new int[4 * LANES];
    Arrays.fill(values, 1);
    Family family =
        type == Code.Element.INT
            ? Family.INT16
            : type == Code.Element.DOUBLE ? Family.DOUBLES : Family.FLOATS;
    Object actual = as(family, values);
    Objects.requireNonNull(kernels.tiles()).clear(actual).run(actual, 1, 2);
    Arrays.fill(values, 1, 1 + (family == Family.DOUBLES ? LANES : 2 * LANES), 0);
    Values.assertSame(actual, as(family, values), type.name());
  }
}
