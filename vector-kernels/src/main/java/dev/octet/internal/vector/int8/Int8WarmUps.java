package dev.octet.internal.vector.int8;

import static dev.octet.internal.vector.Species.LANES;
import static dev.octet.internal.vector.Species.STRIP;

import dev.octet.internal.kernel.int8.Strip;
import dev.octet.internal.kernel.int8.WeightUnit;
import dev.octet.internal.kernel.int8.WinogradKernels;
import dev.octet.internal.kernel.micro.SampleOperands;
import dev.octet.internal.kernel.warmup.KernelGroup;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import dev.octet.internal.math.ByteScale;
import dev.octet.internal.math.QuantMath;
import java.util.List;

/**
 * The warm-ups of the integer kernels that are not generated. They share buffers, so one thread
 * runs them.
 */
public final class Int8WarmUps {
  private static final ByteScale SCALE = new ByteScale(1, 0, false);

  private final VectorInt8Gemm gemm = new VectorInt8Gemm();
  private final VectorPackedDoubles packed = new VectorPackedDoubles();
  private final byte[] bytes;
  private final int[] ints;
  private final int[] zeros;
  private final float[] floats;
  private final double[] doubles;
  private final Strip strip;

  public Int8WarmUps(SampleOperands operands) {
    bytes = operands.bytes;
    ints = operands.ints;
    zeros = operands.zeros;
    floats = operands.floats;
    doubles = operands.doubles;
    strip = new Strip(bytes, new short[STRIP], zeros, zeros);
  }

  public List<KernelWarmUp> of(KernelGroup group) {
    return switch (group) {
      case INTEGER_GEMM -> gemm();
      case INTEGER_TUNING -> otherMethods();
      case INTEGER_WINOGRAD -> winograd();
      case INTEGERS_TO_FLOATS -> toFloats();
      case INTEGERS_TO_BYTES -> toBytes();
      case BYTE_MULTIPLICATION -> multiplication();
      case TABLES -> ShuffledTables.warmUps();
      case BLOCKED_WEIGHTS -> new BlockWarmUps().products();
      case NIBBLES -> new BlockWarmUps().rounding();
      default -> List.of();
    };
  }

  private List<KernelWarmUp> gemm() {
    return List.of(
        new KernelWarmUp(
            "panel of floats",
            trips -> {
              for (int n : trips) {
                gemm.floatPanel(strip, n, 0, n * n, floats, 0, 0);
              }
            }),
        new KernelWarmUp(
            "quantize",
            trips -> {
              for (int n : trips) {
                ByteLoops.quantize(floats, bytes, 0, n * LANES, 1, 0, 0);
              }
            }),
        new KernelWarmUp(
            "direct",
            trips -> {
              for (int n : trips) {
                DirectKernel.multiply(zeros, 0, bytes, 0, n, ints, 0);
              }
            }),
        new KernelWarmUp(
            "direct sums",
            trips -> {
              for (int n : trips) {
                DirectKernel.widen(ints, n, ints, 0);
              }
            }));
  }

  private List<KernelWarmUp> otherMethods() {
    WeightUnit unit = new WeightUnit(bytes, bytes, bytes, zeros, zeros);
    // One sparse row has no values, as real ones may.
    long[] runs = {0xF, 0, 0xFFFF, 0, 0, 0};
    return List.of(
        new KernelWarmUp(
            "row of shorts",
            trips -> {
              for (int n : trips) {
                gemm.int16Row(bytes, 0, n * LANES, -1, 0, ints, 0, ints);
              }
            }),
        new KernelWarmUp(
            "panel of shorts",
            trips -> {
              for (int n : trips) {
                gemm.int16Panel(strip, n & 1, 0, n, ints, 0);
              }
            }),
        new KernelWarmUp(
            "panel of doubles",
            trips -> {
              for (int n : trips) {
                packed.pack(unit, 0, n, doubles, 0, zeros);
              }
            }),
        new KernelWarmUp(
            "unpack doubles",
            trips -> {
              for (int n : trips) {
                packed.unpack(doubles, 0, 0, n, ints, 0, 0, 0);
              }
            }),
        new KernelWarmUp(
            "row of doubles",
            trips -> {
              for (int n : trips) {
                packed.widenDense(bytes, 0, n * LANES, -1, 0, doubles, 0);
              }
            }),
        new KernelWarmUp(
            "six units",
            trips -> {
              for (int n : trips) {
                SparseKernels.multiplyBySix(doubles, runs, n, doubles, 0, doubles, 0);
              }
            }),
        new KernelWarmUp(
            "three units",
            trips -> {
              for (int n : trips) {
                SparseKernels.multiplyByThree(doubles, runs, n, doubles, 0, doubles, 0);
              }
            }),
        new KernelWarmUp(
            "sparse row",
            trips -> {
              for (int n : trips) {
                packed.widenSparse(bytes, 0, n * LANES, -1, 0, doubles, 0, floats);
              }
            }));
  }

  private List<KernelWarmUp> winograd() {
    VectorWinograd kernels = new VectorWinograd();
    float[] terms = new float[2 * WinogradKernels.TERM_SHEET];
    return List.of(
        new KernelWarmUp(
            "pixels to terms",
            trips -> {
              for (int n : trips) {
                VectorWinograd.spreadVector(terms, 0, n, terms, 0);
              }
            }),
        new KernelWarmUp(
            "terms to pixels",
            trips -> {
              for (int n : trips) {
                kernels.combine(terms, 0, 0, n, terms, 0);
              }
            }),
        new KernelWarmUp(
            "panel of terms",
            trips -> {
              for (int n : trips) {
                kernels.widenWeights(ints, 0, n, terms, 0, 0);
              }
            }));
  }

  private List<KernelWarmUp> toFloats() {
    return List.of(
        new KernelWarmUp(
            "extremes",
            trips -> {
              for (int n : trips) {
                ByteLoops.extremes(floats, 0, n * LANES);
              }
            }),
        new KernelWarmUp(
            "dequantize",
            trips -> {
              for (int n : trips) {
                ByteLoops.dequantize(bytes, floats, 0, n * LANES, -1, 0, 0);
              }
            }));
  }

  private List<KernelWarmUp> toBytes() {
    QuantMath.Addition addition = QuantMath.Addition.of(SCALE, SCALE, SCALE);
    int[][] taps = {{}, {0}, {0, 0}, {0, 0, 0}};
    return List.of(
        new KernelWarmUp(
            "add",
            trips -> {
              for (int n : trips) {
                ByteLoops.add(bytes, bytes, bytes, 0, n * LANES, addition, -1, 0);
              }
            }),
        new KernelWarmUp(
            "maximum",
            trips -> {
              for (int n : trips) {
                ByteLoops.maximum(bytes, 0, taps[n], bytes, 0, n * STRIP, 0);
              }
            }));
  }

  private List<KernelWarmUp> multiplication() {
    QuantMath.Multiplication product = QuantMath.Multiplication.of(SCALE, SCALE, SCALE);
    return List.of(
        new KernelWarmUp(
            "multiply",
            trips -> {
              for (int n : trips) {
                ByteLoops.multiply(bytes, bytes, bytes, 0, n * LANES, product, -1, 0);
              }
            }));
  }
}
