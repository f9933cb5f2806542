package dev.octet.internal.vector.int8;

import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.internal.kernel.KernelSet;
import dev.octet.internal.kernel.chain.ChainBuilder;
import dev.octet.internal.kernel.chain.IntegerEpilogues;
import dev.octet.internal.kernel.int8.Int8Kernels;
import dev.octet.internal.kernel.int8.conv.Convolution;
import dev.octet.internal.kernel.int8.conv.ImageMaximum;
import dev.octet.internal.kernel.int8.conv.ImageWindow;
import dev.octet.internal.kernel.int8.conv.PlanarConvolution;
import dev.octet.internal.math.ByteScale;
import dev.octet.internal.parallel.Workers;
import dev.octet.internal.tensor.Shape;
import dev.octet.internal.vector.VectorKernelSet;
import java.util.Random;
import java.util.function.IntBinaryOperator;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ConvolutionTest {
  private static final Workers WORKERS = Workers.single();

  @Property(tries = 60)
  void groupedWindowsOfAnyRankAreExact(
      @ForAll @IntRange(min = 1, max = 3) int rank,
      @ForAll @IntRange(min = 1, max = 6) int groups,
      @ForAll @IntRange(min = 1, max = 7) int channels,
      @ForAll @IntRange(min = 1, max = 12) int outputs,
      @ForAll Operands operands,
      @ForAll long seed) {
    Random random = new Random(seed);
    check(
        window(random, rank, groups * channels, 7 - rank),
        groups,
        groups * outputs,
        operands,
        random);
  }

  @Property(tries = 20)
  void severalFiltersForEachChannelAreExact(
      @ForAll @IntRange(min = 2, max = 20) int channels,
      @ForAll @IntRange(min = 2, max = 9) int multiplier,
      @ForAll Operands operands,
      @ForAll long seed) {
    Random random = new Random(seed);
    check(window(random, 2, channels, 5), channels, channels * multiplier, operands, random);
  }

  @Property(tries = 25)
  void deepWindowsAreExact(
      @ForAll @IntRange(min = 32, max = 80) int channels,
      @ForAll @IntRange(min = 1, max = 2) int groups,
      @ForAll Operands operands,
      @ForAll long seed) {
    Random random = new Random(seed);
    check(window(random, 2, groups * channels, 3), groups, groups * 40, operands, random);
  }

  /**
   * Wide images make neighbouring taps share their copies, in blocks of lines or of parts of one.
   */
  @Property(tries = 40)
  void firstLayersAreExact(
      @ForAll @IntRange(min = 1, max = 3) int rank,
      @ForAll @IntRange(min = 1, max = 3) int channels,
      @ForAll long seed) {
    Random random = new Random(seed);
    ImageWindow small = window(random, rank, channels, rank == 3 ? 4 : 14);
    int extra = 48 + random.nextInt(rank == 1 ? 600 : 70);
    int[] input = small.input().clone();
    int[] output = small.output().clone();
    input[rank - 1] += extra * small.strides()[rank - 1];
    output[rank - 1] += extra;
    checkPlanar(
        new ImageWindow(
            small.batch(),
            channels,
            input,
            small.kernel(),
            small.strides(),
            small.dilations(),
            small.padsBefore(),
            output),
        random);
  }

  /** Sums of several chains are added up, and a line's last tile reaches past its end. */
  @Example
  void deepFirstLayersKeepTheirLinesApart() {
    checkPlanar(
        new ImageWindow(
            1,
            3,
            new int[] {8, 102},
            new int[] {7, 7},
            new int[] {2, 2},
            new int[] {1, 1},
            new int[] {3, 3},
            new int[] {4, 51}),
        new Random(9));
  }

  private static void checkPlanar(ImageWindow window, Random random) {
    int channels = window.channels();
    ByteScale scale = Operands.scale(random);
    byte[] images = Operands.UNIFORM.bytes(random, size(window), scale);
    int pixels = Shape.of(window.input()).count();
    byte[] planes = new byte[images.length];
    for (int i = 0; i < images.length; i++) {
      planes[(i / channels / pixels * channels + i % channels) * pixels + i / channels % pixels] =
          images[i];
    }
    int outputs = 1 + random.nextInt(20);
    byte[] weights = new byte[outputs * channels * window.taps()];
    random.nextBytes(weights);
    Convolution.Filters filters =
        new Convolution.Filters(weights, true, new int[outputs], 1, channels, window.kernel());
    KernelSet kernels = VectorKernelSet.create();
    int[] sums = new int[window.outputPixels() * outputs];
    new PlanarConvolution(kernels, filters)
        .run(
            planes,
            scale,
            window,
            IntegerEpilogues.exact(kernels.micro(), sums, 0, outputs),
            WORKERS);
    assertThat(sums).isEqualTo(reference(window, images, scale, filters));
  }

  /** Its depth passes the most that one row of widened floats holds, in the middle of a tap. */
  @Example
  void tightlyPackedTapsMayBeDeep() {
    int[] ones = {1, 1};
    int[] sevens = {7, 7};
    check(
        new ImageWindow(1, 29, new int[] {8, 9}, sevens, ones, ones, new int[2], new int[] {2, 3}),
        1,
        5,
        Operands.UNIFORM,
        new Random(8));
  }

  @Example
  void depthwiseImagesMayOutgrowAPatch() {
    check(threeByThree(1, 33, 19, 60, 1), 33, 33, Operands.UNIFORM, new Random(7));
  }

  @Example
  void sparseWindowsAreExactAcrossPanels() {
    int[] ones = {1, 1};
    ImageWindow window =
        new ImageWindow(
            1, 70, new int[] {4, 4}, new int[] {3, 3}, ones, ones, ones, new int[] {4, 4});
    check(window, 1, 150, Operands.SPARSE_BURSTS, new Random(3));
  }

  @Property(tries = 14)
  void threeByThreeWindowsAreExact(
      @ForAll @IntRange(min = 16, max = 40) int channels,
      @ForAll @IntRange(min = 16, max = 36) int outputs,
      @ForAll Operands operands,
      @ForAll long seed) {
    Random random = new Random(seed);
    check(
        threeByThree(
            1 + random.nextInt(2),
            channels,
            1 + random.nextInt(5),
            1 + random.nextInt(7),
            random.nextInt(2)),
        1,
        outputs,
        operands,
        random);
  }

  @Example
  void threeByThreeLinesMayOutlastABlock() {
    Random random = new Random(5);
    check(threeByThree(1, 16, 3, 101, 1), 1, 16, Operands.UNIFORM, random);
  }

  /** Filters of one sign bring a term's sum up to what floats hold, and then beyond. */
  @Example
  void threeByThreeTermsStayExactWhereFloatsEnd() {
    for (int weight : new int[] {13, -13, 27, -27, 127}) {
      checkLoudest((channel, x) -> weight);
    }
  }

  /** Signs that cancel in every term leave the sum of a line of terms to pass that limit. */
  @Example
  void threeByThreeLinesStayExactWhereFloatsEnd() {
    for (int weight : new int[] {55, 83}) {
      checkLoudest((channel, x) -> (channel % 2 == 0) == (x < 2) ? weight : -weight);
    }
  }

  /** Takes weights by channel and column, and lights the pixels under those of one sign. */
  private static void checkLoudest(IntBinaryOperator weightAt) {
    int channels = 127;
    ImageWindow window = threeByThree(1, channels, 12, 2, 0);
    byte[] weights = new byte[16 * channels * 9];
    for (int i = 0; i < weights.length; i++) {
      weights[i] = (byte) weightAt.applyAsInt(i / 9 % channels, i % 3);
    }
    // Sums must be odd now and then, or floats would hold them further.
    Random random = new Random(6);
    byte[] images = new byte[size(window)];
    for (int i = 0; i < images.length; i++) {
      int sign = weightAt.applyAsInt(i % channels, i / channels % 4) * weights[0];
      images[i] = (byte) ((sign > 0 ? 254 : 0) + random.nextInt(2));
    }
    ByteScale scale = new ByteScale(1, 0, false);
    Convolution.Filters filters =
        new Convolution.Filters(weights, true, new int[16], 1, channels, window.kernel());
    int[] sums = new int[window.outputPixels() * 16];
    Convolution.pack(Operands.KERNELS.get(1), filters, window.strides(), window.dilations())
        .run(
            images,
            scale,
            window,
            IntegerEpilogues.exact(Operands.KERNELS.get(1).micro(), sums, 0, 16),
            WORKERS);
    assertThat(sums).isEqualTo(reference(window, images, scale, filters));
  }

  @Example
  void threeByThreeCopiesCountTheirEvenedOutput() {
    assertThat(threeByThree(1000, 16, 1, 1, 0).mostCopiedBytes())
        .isEqualTo(threeByThree(1000, 16, 2, 2, 0).mostCopiedBytes())
        .isGreaterThanOrEqualTo(1000 * 4 * 4 * 16);
  }

  private static ImageWindow threeByThree(int batch, int channels, int height, int width, int pad) {
    int[] ones = {1, 1};
    int[] input = {height + 2 - 2 * pad, width + 2 - 2 * pad};
    return new ImageWindow(
        batch,
        channels,
        input,
        new int[] {3, 3},
        ones,
        ones,
        new int[] {pad, pad},
        new int[] {height, width});
  }

  @Property(tries = 40)
  void depthwiseWindowsAreExact(
      @ForAll @IntRange(min = 1, max = 2) int rank,
      @ForAll @IntRange(min = 3, max = 35) int channels,
      @ForAll Operands operands,
      @ForAll long seed) {
    Random random = new Random(seed);
    check(
        window(random, rank, channels, rank == 1 ? 70 : 16), channels, channels, operands, random);
  }

  @Property(tries = 16)
  void threeByThreeDepthwisePatchesAreExact(
      @ForAll @IntRange(min = 16, max = 35) int channels,
      @ForAll @IntRange(min = 1, max = 3) int down,
      @ForAll @IntRange(min = 1, max = 3) int across,
      @ForAll long seed) {
    Random random = new Random(seed);
    int[] ones = {1, 1};
    int[] output = {1 + random.nextInt(9), 1 + random.nextInt(30 / across)};
    int[] input = {output[0] * down, output[1] * across};
    check(
        new ImageWindow(
            1 + random.nextInt(2),
            channels,
            input,
            new int[] {3, 3},
            new int[] {down, across},
            ones,
            ones,
            output),
        channels,
        channels,
        Operands.UNIFORM,
        random);
  }

  @Example
  void depthwiseChannelsMayOutnumberOneBlock() {
    Random random = new Random(4);
    check(window(random, 2, 261, 3), 261, 261, Operands.UNIFORM, random);
  }

  @Property(tries = 30)
  void maximaIgnorePadding(
      @ForAll @IntRange(min = 1, max = 70) int channels,
      @ForAll boolean signed,
      @ForAll long seed) {
    Random random = new Random(seed);
    ImageWindow window = window(random, 2, channels, 4);
    ByteScale scale = new ByteScale(1, 0, signed);
    byte[] images = Operands.UNIFORM.bytes(random, size(window), scale);
    byte[] expected = new byte[window.outputPixels() * channels];
    for (int i = 0; i < expected.length; i++) {
      int greatest = scale.min();
      for (int pixel : under(window, i / channels)) {
        greatest =
            pixel < 0
                ? greatest
                : Math.max(greatest, scale.value(images[pixel * channels + i % channels]));
      }
      expected[i] = (byte) greatest;
    }
    for (Int8Kernels kernels : Operands.KERNELS) {
      byte[] out = new byte[expected.length];
      ImageMaximum.run(kernels, images, signed, window, out, WORKERS);
      assertThat(out).isEqualTo(expected);
    }
  }

  private static ImageWindow window(Random random, int rank, int channels, int mostExtra) {
    int[] kernel = random.ints(rank, 1, rank < 3 && mostExtra > 10 ? 6 : 4).toArray();
    int[] strides = random.ints(rank, 1, 4).toArray();
    int[] dilations = random.ints(rank, 1, 3).toArray();
    int[] pads = random.ints(rank, 0, 3).toArray();
    int[] input = new int[rank];
    int[] output = new int[rank];
    for (int axis = 0; axis < rank; axis++) {
      int reach = (kernel[axis] - 1) * dilations[axis] + 1;
      input[axis] = reach + random.nextInt(mostExtra);
      output[axis] = (input[axis] + pads[axis] + random.nextInt(2) - reach) / strides[axis] + 1;
    }
    return new ImageWindow(
        1 + random.nextInt(2), channels, input, kernel, strides, dilations, pads, output);
  }

  private static int size(ImageWindow window) {
    return window.batch() * Shape.of(window.input()).count() * window.channels();
  }

  /** Returns the input pixel under each tap at an output pixel, or -1 for padding. */
  private static int[] under(ImageWindow window, int outputPixel) {
    int[] pixels = new int[window.taps()];
    for (int tap = 0; tap < pixels.length; tap++) {
      int position = outputPixel;
      int rest = tap;
      int pitch = 1;
      boolean isInside = true;
      for (int axis = window.input().length - 1; axis >= 0; axis--) {
        int at =
            position % window.output()[axis] * window.strides()[axis]
                + rest % window.kernel()[axis] * window.dilations()[axis]
                - window.padsBefore()[axis];
        isInside &= at >= 0 && at < window.input()[axis];
        pixels[tap] += at * pitch;
        pitch *= window.input()[axis];
        position /= window.output()[axis];
        rest /= window.kernel()[axis];
      }
      pixels[tap] = isInside ? pixels[tap] + position * pitch : -1;
    }
    return pixels;
  }

  private static void check(
      ImageWindow window, int groups, int outputs, Operands operands, Random random) {
    ByteScale scale = Operands.scale(random);
    byte[] images = operands.bytes(random, size(window), scale);
    boolean signed = random.nextBoolean();
    int own = window.channels() / groups;
    byte[] weights = new byte[outputs * own * window.taps()];
    random.nextBytes(weights);
    int[] zeroPoints = Operands.zeroPoints(random, outputs, signed);
    Convolution.Filters filters =
        new Convolution.Filters(weights, signed, zeroPoints, groups, own, window.kernel());
    int[] expected = reference(window, images, scale, filters);
    // Some biases are beyond what floats hold exactly, and some wrap round with the sum.
    int[] biases =
        random
            .ints(outputs)
            .map(
                random.nextBoolean()
                    ? bias -> bias >> 18
                    : bias -> bias % 7 == 0 ? Integer.MAX_VALUE - 50 : bias >> 5)
            .toArray();
    float[] multipliers = new float[outputs];
    byte[] requantized = new byte[expected.length];
    for (int i = 0; i < expected.length; i++) {
      int column = i % outputs;
      multipliers[column] = 50f / (1 + Math.abs((float) expected[column] + biases[column]));
      requantized[i] = scale.requantize(expected[i] + biases[column], multipliers[column]);
    }
    Operands.withEveryMethod(
        (kernels, method) -> {
          int[] sums = new int[expected.length];
          Convolution.pack(kernels, filters, window.strides(), window.dilations())
              .run(
                  images,
                  scale,
                  window,
                  IntegerEpilogues.exact(kernels.micro(), sums, 0, outputs),
                  WORKERS);
          assertThat(sums).as(method).isEqualTo(expected);
          byte[] bytes = new byte[expected.length];
          Convolution.pack(kernels, filters, window.strides(), window.dilations())
              .run(
                  images,
                  scale,
                  window,
                  ChainBuilder.requantizing(kernels.micro(), outputs, biases, multipliers, scale)
                      .into(bytes, 0),
                  WORKERS);
          assertThat(bytes).as(method).isEqualTo(requantized);
        });
  }

  private static int[] reference(
      ImageWindow window, byte[] images, ByteScale scale, Convolution.Filters filters) {
    int outputs = filters.zeroPoints().length;
    int own = filters.groupChannels();
    int[] sums = new int[window.outputPixels() * outputs];
    for (int row = 0; row < window.outputPixels(); row++) {
      int[] pixels = under(window, row);
      for (int output = 0; output < outputs; output++) {
        ByteScale weight = new ByteScale(1, filters.zeroPoints()[output], filters.signed());
        int first = output / (outputs / filters.groups()) * own;
        for (int i = 0; i < own * pixels.length; i++) {
          int pixel = pixels[i % pixels.length];
          int a =
              pixel < 0
                  ? 0
                  : scale.steps(images[pixel * window.channels() + first + i / pixels.length]);
          sums[row * outputs + output] +=
              a * weight.steps(filters.data()[output * own * pixels.length + i]);
        }
      }
    }
    return sums;
  }
}
