package dev.octet.internal.plan;

import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.ModelDef;
import dev.octet.internal.rewrite.AffineFolding;
import dev.octet.internal.rewrite.CommonSubexpressions;
import dev.octet.internal.rewrite.ConstantFolding;
import dev.octet.internal.rewrite.HalfPrecision;
import dev.octet.internal.rewrite.NoOperations;
import dev.octet.internal.rewrite.OpsetUpgrade;
import dev.octet.internal.rewrite.PadFolding;
import dev.octet.internal.rewrite.Rewriter;
import dev.octet.internal.rewrite.Rule;
import dev.octet.internal.rewrite.fold.DoubleQuantization;
import dev.octet.internal.rewrite.fold.EmbeddingLookup;
import dev.octet.internal.rewrite.fold.QdqFolding;
import dev.octet.internal.rewrite.fold.QdqPropagation;
import dev.octet.internal.rewrite.fold.WeightQuantization;
import dev.octet.internal.rewrite.fuse.DynamicMatMulFusion;
import dev.octet.internal.rewrite.fuse.GeluFusion;
import dev.octet.internal.rewrite.fuse.LayerNormFusion;
import dev.octet.internal.rewrite.fuse.MatMulFusion;
import dev.octet.internal.rewrite.speed.SpeedRewrites;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The rewrites between a model as written and the graph that a session runs. Up to the last two
 * passes they mirror ONNX Runtime's optimizer, in its order, because fusing changes how sums round.
 */
public final class Lowering {
  private Lowering() {}

  public static Graph apply(ModelDef normalized, Settings settings) {
    List<List<Rule>> passes = new ArrayList<>();
    passes.add(List.of(OpsetUpgrade.TO_RUN, HalfPrecision::widen));
    if (!settings.literal()) {
      boolean quantized =
          normalized.graph().allNodes().stream()
              .anyMatch(node -> node.type().endsWith("uantizeLinear"));
      passes.addAll(quantized ? quantizedPasses(normalized.opset()) : floatPasses());
      passes.addAll(SpeedRewrites.passes());
    }
    return Rewriter.applyInTurn(normalized.graph(), passes, settings.target());
  }

  private static List<List<Rule>> floatPasses() {
    return List.of(cleanUp(), standardFusions(), contributedFusions());
  }

  private static List<List<Rule>> quantizedPasses(int opset) {
    QdqPropagation propagation = new QdqPropagation(opset);
    return List.of(
        cleanUp(),
        standardFusions(),
        List.of(propagation::backward),
        List.of(propagation::forward, WeightQuantization::betweenQuantizations),
        List.of(DoubleQuantization::merge),
        QdqFolding.clamps(),
        concat(QdqFolding.rules(), List.of(DynamicMatMulFusion::toFloat)),
        concat(
            contributedFusions(),
            List.of(DynamicMatMulFusion::withQuantization, EmbeddingLookup::gatherFirst)));
  }

  private static List<Rule> cleanUp() {
    return List.of(
        ConstantFolding::forSession,
        NoOperations::dropout,
        NoOperations::cast,
        NoOperations::arithmetic,
        PadFolding::intoWindow,
        AffineFolding::intoConv,
        DoubleQuantization.inPairs(),
        new CommonSubexpressions(),
        MatMulFusion::addToGemm);
  }

  private static List<Rule> standardFusions() {
    return List.of(MatMulFusion::reciprocal, LayerNormFusion::fuse, GeluFusion::fuse);
  }

  private static List<Rule> contributedFusions() {
    return List.of(MatMulFusion::transpose, MatMulFusion::scale, LayerNormFusion::fuseResidual);
  }

  private static List<Rule> concat(List<Rule> first, List<Rule> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
