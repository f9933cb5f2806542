package dev.octet.internal.vector.int8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.octet.Kernels;
import dev.octet.internal.kernel.KernelSet;
import dev.octet.internal.kernel.int8.BlockWeights;
import dev.octet.internal.kernel.int8.Int8Kernels;
import dev.octet.internal.kernel.int8.nibble.NibbleGemm;
import dev.octet.internal.kernel.int8.nibble.NibbleWeights;
import dev.octet.internal.math.ByteScale;
import dev.octet.internal.math.QuantMath;
import dev.octet.internal.parallel.Workers;
import dev.octet.internal.vector.Width;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** Holds the elementwise kernels to {@link QuantMath}. */
class ElementKernelsTest {
  private static final float[] SPECIAL = {
    Float.NaN,
    Float.intBitsToFloat(0xFFC00001),
    Float.POSITIVE_INFINITY,
    Float.NEGATIVE_INFINITY,
    3e9f,
    -3e9f,
    0x1p22f,
    -0x1.8p23f,
    -0f,
    Float.MIN_VALUE
  };

  /** Returns a value that is often special or an exact tie. */
  private static float real(Random random, float step) {
    return random.nextInt(12) == 0
        ? SPECIAL[random.nextInt(SPECIAL.length)]
        : (random.nextInt(1200) - 600) * 0.5f * step;
  }

  /** The JDK emulates the shuffles where the CPU lacks them. */
  @Test
  void shufflesLookUpEveryByte() {
    assumeTrue(Width.BITS == 512, "only vectors of 512 bits look bytes up");
    byte[] table = new byte[256];
    new Random(1).nextBytes(table);
    byte[] in = new byte[259];
    byte[] expected = new byte[259];
    for (int i = 0; i < table.length; i++) {
      in[1 + i] = (byte) (i * 37);
      expected[2 + i] = table[in[1 + i] & 0xFF];
    }
    byte[] out = new byte[259];
    ShuffledTables.lookUp(table, in, 1, out, 2, table.length);
    assertThat(out).isEqualTo(expected);
  }

  @Property(tries = 100)
  void quantizesAndDequantizes(@ForAll @IntRange(min = 1, max = 70) int count, @ForAll long seed) {
    Random random = new Random(seed);
    ByteScale scale = Operands.scale(random);
    float[] reals = new float[count];
    byte[] bytes = new byte[count];
    float[] back = new float[count];
    for (int i = 1; i < count; i++) {
      reals[i] = real(random, scale.scale());
      bytes[i] = scale.quantize(reals[i]);
      back[i] = scale.dequantize(bytes[i]);
    }
    for (Int8Kernels kernels : Operands.KERNELS) {
      byte[] quantized = new byte[count];
      kernels.quantize(reals, quantized, 1, count, scale);
      assertThat(quantized).isEqualTo(bytes);
      float[] dequantized = new float[count];
      kernels.dequantize(bytes, dequantized, 1, count, scale);
      assertThat(dequantized).isEqualTo(back);
    }
  }

  @Property(tries = 100)
  void findsExtremesThatHoldZero(@ForAll @IntRange(max = 40) int count, @ForAll long seed) {
    Random random = new Random(seed);
    float[] reals = new float[count];
    float[] expected = new float[2];
    float shift = (random.nextInt(3) - 1) * 400;
    for (int i = 0; i < count; i++) {
      reals[i] = real(random, 1) + shift;
      expected[0] = reals[i] < expected[0] ? reals[i] : expected[0];
      expected[1] = reals[i] > expected[1] ? reals[i] : expected[1];
    }
    for (Int8Kernels kernels : Operands.KERNELS) {
      float[] extremes = new float[2];
      kernels.extremes(reals, 0, count, extremes, 0);
      assertThat(extremes).isEqualTo(expected);
    }
  }

  @Property(tries = 100)
  void addsAndMultiplies(@ForAll @IntRange(max = 70) int count, @ForAll long seed) {
    Random random = new Random(seed);
    ByteScale in = Operands.scale(random);
    float[] scales = {0, 1e-9f, 0.001f, 2 * in.scale(), 2 * in.scale(), 7};
    ByteScale out =
        new ByteScale(scales[random.nextInt(scales.length)], in.min() + 101, in.signed());
    ByteScale other = new ByteScale(3 * in.scale(), in.min() + 7, in.signed());
    QuantMath.Addition addition = QuantMath.Addition.of(in, other, out);
    QuantMath.Multiplication product = QuantMath.Multiplication.of(in, other, out);
    byte[] a = Operands.UNIFORM.bytes(random, count, in);
    byte[] b = Operands.SMALL.bytes(random, count, other);
    for (Int8Kernels kernels : Operands.KERNELS) {
      byte[] sums = new byte[count];
      byte[] products = new byte[count];
      kernels.add(a, b, sums, 0, count, addition);
      kernels.multiply(a, b, products, 0, count, product);
      for (int i = 0; i < count; i++) {
        assertThat(sums[i]).isEqualTo(addition.apply(a[i], b[i]));
        assertThat(products[i]).isEqualTo(product.apply(a[i], b[i]));
      }
    }
  }

  @Property(tries = 40)
  void blockWeightsMultiplyInOrderOfDepth(
      @ForAll @IntRange(min = 1, max = 7) int rows,
      @ForAll @IntRange(min = 1, max = 100) int depth,
      @ForAll @IntRange(min = 1, max = 70) int columns,
      @ForAll long seed) {
    Random random = new Random(seed);
    int bits = 2 << random.nextInt(3);
    int blockSize = 16 << random.nextInt(4);
    int blocks = (depth + blockSize - 1) / blockSize;
    int columnBytes = blocks * blockSize * bits / Byte.SIZE;
    byte[] data = new byte[columns * columnBytes];
    random.nextBytes(data);
    float[] scales = gaussians(random, columns * blocks);
    float[] zeroPoints = gaussians(random, columns * blocks);
    float[] in = gaussians(random, rows * depth);
    float[] addends = gaussians(random, columns);
    float[] expected = new float[rows * columns];
    for (int i = 0; i < expected.length; i++) {
      for (int k = 0; k < depth; k++) {
        int block = i % columns * blocks + k / blockSize;
        float field = (float) BlockWeights.field(data, i % columns * columnBytes, k, bits);
        expected[i] =
            Math.fma(
                in[i / columns * depth + k],
                (field - zeroPoints[block]) * scales[block],
                expected[i]);
      }
      expected[i] += addends[i % columns];
    }
    BlockWeights weights =
        new BlockWeights(
            new BlockWeights.Format(depth, columns, bits, blockSize), data, scales, zeroPoints);
    for (Int8Kernels kernels : Operands.KERNELS) {
      float[] out = new float[expected.length];
      weights.multiply(kernels, in, rows, addends, out, Workers.single());
      assertThat(out).isEqualTo(expected);
    }
  }

  @Property(tries = 60)
  void nibblesGiveTheExactSumOfEachGroup(
      @ForAll @IntRange(min = 1, max = 10) int rows,
      @ForAll @IntRange(min = 1, max = 330) int depth,
      @ForAll @IntRange(min = 1, max = 70) int columns,
      @ForAll long seed) {
    Random random = new Random(seed);
    int bits = 4 << random.nextInt(2);
    BlockWeights.Format format =
        new BlockWeights.Format(depth, columns, bits, 16 << random.nextInt(4));
    byte[] data = new byte[columns * format.blocks() * format.blockSize() * bits / Byte.SIZE];
    random.nextBytes(data);
    float[] in = gaussians(random, rows * depth);
    if (random.nextInt(4) == 0) {
      // The greatest sums that there can be.
      Arrays.fill(data, (byte) -random.nextInt(2));
      Arrays.fill(in, random.nextBoolean() ? 1f : -1f);
    }
    in[random.nextInt(in.length)] =
        random.nextBoolean() ? 0 : SPECIAL[random.nextInt(SPECIAL.length)];
    float[] scales = gaussians(random, columns * format.blocks());
    int mask = random.nextBoolean() ? -1 : 0xFFFF_0000;
    for (int i = 0; i < scales.length; i++) {
      scales[i] = Float.intBitsToFloat(Float.floatToRawIntBits(scales[i]) & mask);
    }
    byte[] zeroPoints = new byte[scales.length];
    boolean isSymmetric = random.nextBoolean();
    for (int i = 0; i < zeroPoints.length; i++) {
      zeroPoints[i] = (byte) (isSymmetric ? 1 << (bits - 1) : random.nextInt(1 << bits));
    }
    float[] bias = gaussians(random, columns);
    float[] expected = new float[rows * columns];
    for (int i = 0; i < expected.length; i++) {
      float[] row = Arrays.copyOfRange(in, i / columns * depth, (i / columns + 1) * depth);
      expected[i] =
          inGroups(row, format, data, scales, zeroPoints, i % columns) + bias[i % columns];
    }
    for (KernelSet kernels : List.of(KernelSet.PORTABLE, KernelSet.of(Kernels.VECTOR))) {
      float[] out = new float[expected.length];
      new NibbleGemm(
              kernels, new NibbleWeights(format, data, scales, zeroPoints, kernels.micro().lanes()))
          .multiply(in, rows, bias, out, Workers.single());
      assertThat(out).isEqualTo(expected);
    }
  }

  private static float inGroups(
      float[] given,
      BlockWeights.Format format,
      byte[] data,
      float[] scales,
      byte[] zeroPoints,
      int column) {
    int size = format.blockSize();
    float[] row = Arrays.copyOf(given, format.blocks() * size);
    float result = 0;
    for (int first = 0; first < row.length; first += Math.min(32, size)) {
      float greatest = 0;
      for (int k = first / size * size; k < first / size * size + size; k++) {
        greatest = Math.max(greatest, Math.abs(row[k]));
      }
      float factor = 127 / greatest;
      int block = column * format.blocks() + first / size;
      int sum = 0;
      for (int k = first; k < first + Math.min(32, size) && Float.isFinite(factor); k++) {
        int weight =
            BlockWeights.field(
                data, column * row.length * format.bits() / Byte.SIZE, k, format.bits());
        sum += (weight - (zeroPoints[block] & 0xFF)) * (int) Math.rint(row[k] * factor);
      }
      result = Math.fma((float) sum, greatest / 127 * scales[block], result);
    }
    return result;
  }

  private static float[] gaussians(Random random, int count) {
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = (float) random.nextGaussian();
    }
    return values;
  }
}
