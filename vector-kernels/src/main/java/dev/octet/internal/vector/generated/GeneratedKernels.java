// Generated from KernelTable.java; docs/kernels.md says how. Do not edit.
package dev.octet.internal.vector.generated;

import dev.octet.internal.kernel.micro.ClearKernel;
import dev.octet.internal.kernel.micro.CopyKernel;
import dev.octet.internal.kernel.micro.DepthwiseKernel;
import dev.octet.internal.kernel.micro.FieldKernel;
import dev.octet.internal.kernel.micro.Formula;
import dev.octet.internal.kernel.micro.GemmKernel;
import dev.octet.internal.kernel.micro.MicroKernel;
import dev.octet.internal.kernel.micro.NibbleKernel;
import dev.octet.internal.kernel.micro.NibbleScaleKernel;
import dev.octet.internal.kernel.micro.PassKernel;
import dev.octet.internal.kernel.warmup.KernelGroup;
import java.util.List;

/** Finds the generated kernels. Each is loaded only when it is first asked for. */
public final class GeneratedKernels {
  private GeneratedKernels() {}

  public static PassKernel pass(Formula key) {
    return switch (key) {
      case REQUANTIZE -> new RequantizePass();
      case REQUANTIZE_FLOATS -> new RequantizeFloatsPass();
      case ROUND_TRIP -> new RoundTripPass();
      case ROUND_TRIP_FLOATS -> new RoundTripFloatsPass();
      case ADD_BYTES -> new AddBytesPass();
      case TO_INTS -> new ToIntsPass();
      case RESCALE -> new RescalePass();
      case RESCALE_FLOATS -> new RescaleFloatsPass();
      case DEQUANTIZE -> new DequantizePass();
      case AFFINE -> new AffinePass();
      case QUANTIZE -> new QuantizePass();
      case QUANTIZE_BY_RECIPROCAL -> new QuantizeByReciprocalPass();
      case CLAMP -> new ClampPass();
      case RECTIFY -> new RectifyPass();
      case ADD -> new AddPass();
      case SUBTRACT -> new SubtractPass();
      case MULTIPLY -> new MultiplyPass();
      case DIVIDE -> new DividePass();
      case PRELU -> new PreluPass();
      case LEAKY_RELU -> new LeakyReluPass();
      case HARD_SWISH -> new HardSwishPass();
      case SILU -> new SiluPass();
      case ERF_START -> new ErfStartPass();
      case ERF -> new ErfPass();
      case GELU -> new GeluPass();
      case SIGMOID -> new SigmoidPass();
      case TANH -> new TanhPass();
    };
  }

  public static DepthwiseKernel depthwise(DepthwiseKernel.Taps key) {
    return switch (key) {
      case SINGLE -> new DepthwiseSingle();
      case RUNS_OF_3 -> new DepthwiseRunsOf3();
      case RUNS_OF_5 -> new DepthwiseRunsOf5();
      case IN_FOURS -> new DepthwiseInFours();
    };
  }

  public static NibbleKernel nibbles(NibbleKernel.Kind key) {
    return switch (key) {
      case DIRECT -> new NibbleDirect();
      case UNPACK -> new NibbleUnpack();
      case TILE -> new NibbleTile();
    };
  }

  public static NibbleScaleKernel nibbleScales(NibbleScaleKernel.Kind key) {
    return switch (key) {
      case SYMMETRIC -> new ScaleSymmetric();
      case ASYMMETRIC -> new ScaleAsymmetric();
      case BYTES -> new ScaleBytes();
    };
  }

  public static FieldKernel fields(FieldKernel.Kind key) {
    return switch (key) {
      case FLOAT32 -> new Float32Fields();
      case BFLOAT16 -> new Bfloat16Fields();
      case UINT8 -> new Uint8Fields();
      case UINT4 -> new Uint4Fields();
    };
  }

  public static CopyKernel copy(String key) {
    return switch (key) {
      case "byte[1]" -> new CopyBytes();
      case "byte[2]" -> new CopyBytesInPairs();
      case "float[1]" -> new CopyFloats();
      case "float[2]" -> new CopyFloatsInPairs();
      default -> throw new IllegalArgumentException(key);
    };
  }

  public static ClearKernel clear(String key) {
    return switch (key) {
      case "float[]" -> new ClearFloats();
      case "int[]" -> new ClearInts();
      case "double[]" -> new ClearDoubles();
      default -> throw new IllegalArgumentException(key);
    };
  }

  public static List<GemmKernel> gemm(GemmKernel.Family key, boolean has32Registers) {
    return switch (key) {
      case FLOATS -> has32Registers
          ? List.of(new Floats6x4In32(), new Floats2x4In32(), new Floats8x3In32(), new Floats12x2In32(), new Floats12x1In32())
          : List.of(new Floats6x2In16(), new Floats4x2In16(), new Floats8x1In16());
      case PLANAR -> has32Registers
          ? List.of(new Planar6x4In32(), new Planar8x3In32(), new Planar12x2In32(), new Planar12x1In32())
          : List.of(new Planar6x2In16(), new Planar4x2In16(), new Planar8x1In16());
      case DOUBLES -> has32Registers
          ? List.of(new Doubles6x4In32(), new Doubles6x2In32(), new Doubles4x2In32())
          : List.of(new Doubles6x2In16(), new Doubles4x2In16());
      case INT16 -> has32Registers
          ? List.of(new Int16Sums8x2In32(), new Int16Sums4x2In32())
          : List.of(new Int16Sums4x2In16());
    };
  }

  public static List<MicroKernel> group(KernelGroup key, boolean has32Registers) {
    return switch (key) {
      case INTEGER_GEMM -> List.of(new CopyBytes(), new CopyBytesInPairs(), new ClearInts(), new ToIntsPass());
      case INTEGER_TUNING -> has32Registers
          ? List.of(new Doubles6x4In32(), new Doubles6x2In32(), new Doubles4x2In32(), new Int16Sums8x2In32(), new Int16Sums4x2In32(), new ClearDoubles())
          : List.of(new Doubles6x2In16(), new Doubles4x2In16(), new Int16Sums4x2In16(), new ClearDoubles());
      case INTEGERS_TO_FLOATS -> List.of(new RescalePass(), new RescaleFloatsPass(), new AddPass());
      case INTEGERS_TO_BYTES -> List.of(new RequantizePass(), new RequantizeFloatsPass(), new RoundTripPass(), new RoundTripFloatsPass(), new AddBytesPass());
      case INTEGER_DEPTHWISE -> List.of(new DepthwiseSingle(), new DepthwiseRunsOf3(), new DepthwiseRunsOf5());
      case PLANAR_GEMM -> has32Registers
          ? List.of(new Planar6x4In32(), new Planar8x3In32(), new Planar12x2In32(), new Planar12x1In32())
          : List.of(new Planar6x2In16(), new Planar4x2In16(), new Planar8x1In16());
      case FLOAT_DEPTHWISE -> List.of(new DepthwiseInFours());
      case CHAINS -> List.of(new DequantizePass(), new AffinePass(), new QuantizePass(), new QuantizeByReciprocalPass(), new ClampPass(), new RectifyPass(), new AddPass(), new SubtractPass(), new MultiplyPass(), new DividePass(), new PreluPass(), new LeakyReluPass(), new HardSwishPass(), new SiluPass());
      case INTEGER_WINOGRAD -> List.of();
      case FLOAT_GEMM -> has32Registers
          ? List.of(new Floats6x4In32(), new Floats2x4In32(), new Floats8x3In32(), new Floats12x2In32(), new Floats12x1In32(), new CopyFloats(), new CopyFloatsInPairs(), new ClearFloats())
          : List.of(new Floats4x2In16(), new Floats8x1In16(), new CopyFloats(), new CopyFloatsInPairs(), new ClearFloats());
      case FLOAT_TUNING -> has32Registers
          ? List.of()
          : List.of(new Floats6x2In16());
      case FLOAT_WINDOWS -> List.of();
      case ERF -> List.of(new ErfStartPass(), new ErfPass(), new GeluPass());
      case SOFTMAX -> List.of();
      case NORMALIZATION -> List.of();
      case BYTE_MULTIPLICATION -> List.of();
      case TABLES -> List.of();
      case BLOCKED_WEIGHTS -> List.of();
      case NIBBLES -> List.of(new NibbleDirect(), new NibbleUnpack(), new NibbleTile(), new ScaleSymmetric(), new ScaleAsymmetric(), new ScaleBytes(), new Float32Fields(), new Bfloat16Fields(), new Uint8Fields(), new Uint4Fields());
      case ROTATION -> List.of();
      case ONE_QUERY -> List.of();
      case RANGES -> List.of();
      case SQUASHING -> List.of(new SigmoidPass(), new TanhPass());
    };
  }
}
