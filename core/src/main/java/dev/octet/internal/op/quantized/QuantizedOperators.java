package dev.octet.internal.op.quantized;

import static dev.octet.internal.kernel.warmup.KernelGroup.BLOCKED_WEIGHTS;
import static dev.octet.internal.kernel.warmup.KernelGroup.BYTE_MULTIPLICATION;
import static dev.octet.internal.kernel.warmup.KernelGroup.INTEGERS_TO_BYTES;
import static dev.octet.internal.kernel.warmup.KernelGroup.INTEGERS_TO_FLOATS;
import static dev.octet.internal.kernel.warmup.KernelGroup.INTEGER_DEPTHWISE;
import static dev.octet.internal.kernel.warmup.KernelGroup.INTEGER_GEMM;
import static dev.octet.internal.kernel.warmup.KernelGroup.INTEGER_WINOGRAD;
import static dev.octet.internal.op.Definition.microsoft;
import static dev.octet.internal.op.Definition.octet;
import static dev.octet.internal.op.Definition.onnx;
import static dev.octet.internal.op.Trait.ANY_TYPE;
import static dev.octet.internal.op.Trait.DEQUANTIZES;
import static dev.octet.internal.op.Trait.ELEMENTWISE;
import static dev.octet.internal.op.Trait.QUANTIZED;
import static dev.octet.internal.op.Trait.QUANTIZES;
import static dev.octet.internal.op.Trait.TAKES_STAGES;

import dev.octet.internal.kernel.warmup.KernelGroup;
import dev.octet.internal.op.AnyLayout;
import dev.octet.internal.op.AnyLayout.Change;
import dev.octet.internal.op.Definition;
import dev.octet.internal.op.KernelCalls;
import dev.octet.internal.op.ScaledInputs;
import dev.octet.internal.op.Stage;
import java.util.List;
import java.util.stream.Stream;

/** Operators that quantize, dequantize or compute on quantized tensors. */
public final class QuantizedOperators {
  /** The operator that maps each 8-bit element through a table. */
  public static final String TABLE_LOOKUP = "TableLookup";

  /** The same with a table for each channel. */
  public static final String CHANNEL_LOOKUP = "ChannelLookup";

  /** Several MatMulIntegerToFloat of one input, and how many it may stand for. */
  public static final String SHARED_MATMUL = "SharedMatMul";

  public static final int MOST_SHARED = 4;

  /** Set on a QLinearConv that does the QLinearAdd after it: 1 if the other operand came first. */
  public static final String ADDEND_FIRST = "octet_addend_first";

  private QuantizedOperators() {}

  public static List<Definition> definitions() {
    return Stream.of(conversions(), layers(), others()).flatMap(List::stream).toList();
  }

  private static List<Definition> conversions() {
    return List.of(
        onnx("QuantizeLinear", 10, QuantizeLinear::of)
            .with(ANY_TYPE, QUANTIZED, QUANTIZES, ELEMENTWISE)
            .fusedAs(QuantizeLinear::stage),
        onnx("DequantizeLinear", 10, DequantizeLinear::of)
            .with(ANY_TYPE, QUANTIZED, DEQUANTIZES, ELEMENTWISE)
            .fusedAs(Stage.Kind.DEQUANTIZE),
        onnx("DynamicQuantizeLinear", 11, DynamicQuantizeLinear::of).with(QUANTIZED),
        microsoft("QuantizeLinear", QuantizeLinear::of).with(ANY_TYPE, QUANTIZED, QUANTIZES),
        microsoft("DequantizeLinear", DequantizeLinear::of).with(ANY_TYPE, QUANTIZED, DEQUANTIZES),
        microsoft("GatherBlockQuantized", (node, target) -> GatherBlockQuantized.of(node))
            .with(QUANTIZED));
  }

  private static List<Definition> layers() {
    KernelCalls toFloats = KernelCalls.of(INTEGER_GEMM, INTEGERS_TO_FLOATS);
    KernelCalls toBytes = KernelCalls.of(INTEGER_GEMM, INTEGERS_TO_BYTES);
    KernelCalls convolution =
        KernelCalls.of(INTEGER_GEMM, INTEGERS_TO_BYTES, INTEGER_DEPTHWISE, INTEGER_WINOGRAD);
    AnyLayout preferred = AnyLayout.of(Change.PREFERRED);
    return List.of(
        // It is nearly always fused with the scaling to floats that follows it.
        onnx("MatMulInteger", 10, QuantizedMatMul::toIntegers).integer().with(toFloats),
        onnx("QLinearMatMul", 10, QuantizedMatMul::toBytes)
            .with(TAKES_STAGES)
            .integer(ScaledInputs.TWO_OPERANDS)
            .with(toBytes),
        onnx("ConvInteger", 10, QuantizedConv::toIntegers)
            .integer()
            .calling(INTEGER_GEMM, INTEGER_DEPTHWISE, INTEGER_WINOGRAD),
        onnx("QLinearConv", 10, QuantizedConv::toBytes)
            .integer(ScaledInputs.TWO_OPERANDS)
            .with(preferred)
            .with(convolution),
        microsoft("QLinearConv", QuantizedConv::toBytes)
            .with(TAKES_STAGES)
            .integer(ScaledInputs.TWO_OPERANDS)
            .with(preferred)
            .with(convolution),
        microsoft("MatMulIntegerToFloat", QuantizedMatMul::toFloats)
            .with(TAKES_STAGES)
            .integer()
            .with(toFloats),
        microsoft("DynamicQuantizeMatMul", QuantizedMatMul::fromFloats)
            .with(TAKES_STAGES)
            .integer()
            .with(toFloats),
        octet(SHARED_MATMUL, SharedMatMul::of).integer().with(toFloats),
        microsoft("QGemm", QuantizedGemm::of).integer(new ScaledInputs(0, 7, true)).with(toBytes),
        microsoft("MatMulNBits", MatMulNBits::of)
            .with(QUANTIZED)
            .calling(BLOCKED_WEIGHTS, KernelGroup.NIBBLES)
            .noting("accuracy levels below 4 compute in float32"));
  }

  private static List<Definition> others() {
    AnyLayout flagged = AnyLayout.of(Change.FLAG);
    AnyLayout twoImages = AnyLayout.of(Change.FLAG, 0, 3, 2);
    return List.of(
        // It is not elementwise, because its rounding depends on the operands' shapes.
        microsoft("QLinearAdd", QuantizedArithmetic::add)
            .integer(ScaledInputs.TWO_OPERANDS)
            .with(twoImages),
        microsoft("QLinearMul", QuantizedArithmetic::multiply)
            .integer(ScaledInputs.TWO_OPERANDS)
            .with(ELEMENTWISE)
            .with(twoImages)
            .calling(BYTE_MULTIPLICATION),
        microsoft("QLinearConcat", QuantizedConcat::of)
            .integer(new ScaledInputs(0, 0, false))
            .with(AnyLayout.of(Change.AXIS, 2, 3, Integer.MAX_VALUE)),
        microsoft("QLinearWhere", (node, target) -> new QuantizedWhere())
            .integer(new ScaledInputs(1, 7, false)),
        unary("QLinearGlobalAveragePool", QuantizedMean::globalPool).with(flagged),
        unary("QLinearReduceMean", QuantizedMean::reduction),
        unary("QLinearAveragePool", QuantizedAveragePool::of).with(flagged),
        microsoft("NhwcMaxPool", ChannelsLastMaxPool::of).integer(),
        unary("QLinearSigmoid", QuantizedActivation::sigmoid)
            .calling(KernelGroup.TABLES)
            .with(ELEMENTWISE)
            .with(AnyLayout.AS_IT_IS),
        unary("QLinearLeakyRelu", QuantizedActivation::leakyRelu)
            .calling(KernelGroup.TABLES)
            .with(ELEMENTWISE)
            .with(AnyLayout.AS_IT_IS),
        unary("QLinearSoftmax", QuantizedSoftmax::of),
        octet(
                CHANNEL_LOOKUP,
                (node, target) -> new ChannelLookup(node.getFlag(AnyLayout.ATTRIBUTE, false)))
            .integer()
            .with(flagged),
        octet(TABLE_LOOKUP, (node, target) -> new TableLookup(target.kernels().int8()))
            .calling(KernelGroup.TABLES)
            .integer()
            .with(ELEMENTWISE)
            .with(AnyLayout.AS_IT_IS));
  }

  private static Definition unary(String type, Definition.Factory factory) {
    return microsoft(type, factory).integer(ScaledInputs.ONE_OPERAND);
  }
}
