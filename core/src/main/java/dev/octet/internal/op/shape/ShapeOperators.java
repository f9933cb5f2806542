package dev.octet.internal.op.shape;

import dev.octet.internal.op.Definition;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.QuantizationRule;
import java.util.List;

/** Operators that make, reshape and rearrange tensors. */
public final class ShapeOperators {
  private static final Operator.View IDENTITY = in -> List.of(in.shape(0));
  private static final String ONLY_TENSORS = "on plain tensors, not on optional values";

  private ShapeOperators() {}

  public static List<Definition> definitions() {
    return List.of(
        moving("Identity", 1, (node, target) -> IDENTITY),
        moving("Reshape", 1, (node, target) -> new Reshape(node.getFlag("allowzero", false))),
        moving("Flatten", 1, (node, target) -> flatten(node.getInt("axis", 1))),
        moving("Squeeze", 1, (node, target) -> (Operator.View) Views::squeeze),
        moving("Unsqueeze", 1, (node, target) -> (Operator.View) Views::unsqueeze),
        moving("Transpose", 1, (node, target) -> new Transpose(node.getInts("perm"))),
        moving("Slice", 1, (node, target) -> new Slice()),
        moving("Split", 1, (node, target) -> Split.create(node)),
        moving("Expand", 8, (node, target) -> new Expand()),
        moving("Tile", 6, (node, target) -> new Tile()),
        moving("DepthToSpace", 1, (node, target) -> BlockShuffle.create(node, true)),
        moving("SpaceToDepth", 1, (node, target) -> BlockShuffle.create(node, false)),
        any("Concat", 1, (node, target) -> new Concat(node.getInt("axis")))
            .quantized(QuantizationRule.OWN_SCALE),
        any("Pad", 1, (node, target) -> Pad.create(node)),
        any("CenterCropPad", 18, (node, target) -> new CenterCropPad(node.getInts("axes"))),
        any("Shape", 1, (node, target) -> ShapeOf.create(node)),
        any("Size", 1, (node, target) -> new Size()),
        any("ConstantOfShape", 9, (node, target) -> ConstantOfShape.create(node)),
        any("EyeLike", 9, (node, target) -> EyeLike.create(node)),
        any("Trilu", 14, (node, target) -> new Trilu(node.getFlag("upper", true))),
        any("OptionalGetElement", 15, (node, target) -> IDENTITY).noting(ONLY_TENSORS),
        any("OptionalHasElement", 15, (node, target) -> new Presence()).noting(ONLY_TENSORS),
        Definition.onnx("Range", 11, (node, target) -> new Range()));
  }

  private static Operator.View flatten(int axis) {
    return in -> Views.flatten(in, axis);
  }

  private static Definition moving(String type, int since, Definition.Factory factory) {
    return any(type, since, factory).quantized(QuantizationRule.INHERITS_SCALE);
  }

  private static Definition any(String type, int since, Definition.Factory factory) {
    return Definition.onnx(type, since, factory).anyType();
  }
}
