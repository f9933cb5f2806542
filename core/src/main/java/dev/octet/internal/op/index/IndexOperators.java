package dev.octet.internal.op.index;

import dev.octet.internal.op.Definition;
import dev.octet.internal.op.QuantizationRule;
import java.util.List;

/** Operators that select, place and find elements by their positions. */
public final class IndexOperators {
  private IndexOperators() {}

  public static List<Definition> definitions() {
    return List.of(
        any("Gather", 1, (node, target) -> new Gather(node.getInt("axis", 0)))
            .quantized(QuantizationRule.INHERITS_SCALE),
        any("GatherElements", 11, (node, target) -> new GatherElements(node.getInt("axis", 0)))
            .quantized(QuantizationRule.INHERITS_SCALE),
        any("GatherND", 11, (node, target) -> new GatherNd(node.getInt("batch_dims", 0))),
        any(
            "ScatterElements",
            11,
            (node, target) -> new ScatterElements(node.getInt("axis", 0), Update.of(node))),
        any("ScatterND", 11, (node, target) -> new ScatterNd(Update.of(node))),
        any("OneHot", 9, (node, target) -> new OneHot(node.getInt("axis", -1))),
        any("ReverseSequence", 10, (node, target) -> ReverseSequence.create(node)),
        any("Compress", 9, (node, target) -> new Compress(Slices.axisOf(node))),
        any("Unique", 11, (node, target) -> Unique.create(node)),
        any("NonZero", 9, (node, target) -> new NonZero()),
        any(
                "TopK",
                1,
                (node, target) -> new TopK(node.getInt("axis", -1), node.getFlag("largest", true)))
            .noting("the result is always sorted"));
  }

  private static Definition any(String type, int since, Definition.Factory factory) {
    return Definition.onnx(type, since, factory).anyType();
  }
}
