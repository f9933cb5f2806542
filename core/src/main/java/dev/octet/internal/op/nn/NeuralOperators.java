package dev.octet.internal.op.nn;

import static dev.octet.internal.op.Definition.microsoft;
import static dev.octet.internal.op.Definition.octet;
import static dev.octet.internal.op.Definition.onnx;
import static dev.octet.internal.op.QuantizationRule.INHERITS_SCALE;
import static dev.octet.internal.op.QuantizationRule.LOOKUP_TABLE;
import static dev.octet.internal.op.QuantizationRule.OWN_SCALE;
import static dev.octet.internal.op.QuantizationRule.weighted;

import dev.octet.internal.op.Definition;
import dev.octet.internal.op.nn.LayerNormalization.Form;
import java.util.List;
import java.util.stream.Stream;

/** Float products, convolutions, pools and normalizations. */
public final class NeuralOperators {
  /** A product that has taken in its neighbours; {@link MatMul} describes it. */
  public static final String STAGED_MATMUL = "StagedMatMul";

  /** Softmax along the last axis of the sum of its two inputs. */
  public static final String MASKED_SOFTMAX = "MaskedSoftmax";

  private NeuralOperators() {}

  public static List<Definition> definitions() {
    return Stream.of(products(), pools(), normalizations(), activations())
        .flatMap(List::stream)
        .toList();
  }

  private static List<Definition> products() {
    return List.of(
        onnx("Conv", 1, Conv::of).quantized(weighted((node, rank) -> 0)),
        onnx("ConvTranspose", 1, ConvTranspose::of).quantized(weighted((node, rank) -> 1)),
        onnx("MatMul", 1, (node, target) -> MatMul.plain(target))
            .quantized(weighted((node, rank) -> rank - 1)),
        onnx("Gemm", 1, GeneralMatMul::of)
            .quantized(weighted((node, rank) -> node.getFlag("transB", false) ? 0 : 1)),
        microsoft("FusedConv", Conv::of),
        microsoft("FusedGemm", GeneralMatMul::of)
            .noting("Relu, LeakyRelu, Sigmoid, HardSigmoid and Tanh"),
        microsoft("FusedMatMul", MatMul::fused),
        octet(STAGED_MATMUL, MatMul::fused));
  }

  private static List<Definition> pools() {
    return List.of(
        onnx("MaxPool", 1, MaxPool::of).quantized(INHERITS_SCALE),
        onnx("AveragePool", 1, AveragePool::of).quantized(OWN_SCALE),
        onnx("LpPool", 2, (node, target) -> LpPool.of(node)),
        onnx("GlobalAveragePool", 1, global(GlobalPool.Kind.AVERAGE)).quantized(OWN_SCALE),
        onnx("GlobalMaxPool", 1, global(GlobalPool.Kind.MAXIMUM)),
        onnx("GlobalLpPool", 2, global(GlobalPool.Kind.NORM)),
        onnx("MaxUnpool", 9, (node, target) -> new MaxUnpool(Pools.attributes(node))));
  }

  private static Definition.Factory global(GlobalPool.Kind kind) {
    return (node, target) -> new GlobalPool(target.kernels().f32(), kind, LpPool.exponent(node));
  }

  private static List<Definition> normalizations() {
    return List.of(
        onnx("BatchNormalization", 1, BatchNormalization::of),
        onnx("InstanceNormalization", 1, (node, target) -> GroupNormalization.of(node, target, 0)),
        onnx("GroupNormalization", 18, GroupNormalization::grouped),
        // ONNX Runtime's optimizer writes these two in the standard domain at any opset.
        onnx("LayerNormalization", 1, LayerNormalization.factory(Form.STANDARD)),
        onnx("SimplifiedLayerNormalization", 1, LayerNormalization.factory(Form.RMS)),
        onnx("RMSNormalization", 23, LayerNormalization.factory(Form.RMS)),
        microsoft("SimplifiedLayerNormalization", LayerNormalization.factory(Form.RMS)),
        microsoft("SkipLayerNormalization", LayerNormalization.factory(Form.SKIP)),
        microsoft("SkipSimplifiedLayerNormalization", LayerNormalization.factory(Form.SKIP_RMS)),
        onnx("LpNormalization", 1, (node, target) -> LpNormalization.of(node)),
        onnx("MeanVarianceNormalization", 9, (node, target) -> MeanVarianceNormalization.of(node)),
        onnx("LRN", 1, (node, target) -> LocalResponseNormalization.of(node)));
  }

  private static List<Definition> activations() {
    return List.of(
        onnx("Softmax", 1, Softmax.factory(Softmax.Kind.SOFT)).quantized(OWN_SCALE),
        onnx("LogSoftmax", 1, Softmax.factory(Softmax.Kind.LOGARITHMIC)),
        onnx("Hardmax", 1, Softmax.factory(Softmax.Kind.HARD)),
        octet(MASKED_SOFTMAX, Softmax.factory(Softmax.Kind.SOFT)),
        onnx("Gelu", 20, Gelu::standard).quantized(LOOKUP_TABLE),
        microsoft("Gelu", (node, target) -> Gelu.exact(target)),
        microsoft("BiasGelu", (node, target) -> Gelu.exact(target)),
        microsoft("FastGelu", (node, target) -> Gelu.fast(target)),
        microsoft("QuickGelu", Gelu::quick));
  }
}
