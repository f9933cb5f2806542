package dev.octet.internal.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.internal.ir.ModelDef;
import dev.octet.internal.tensor.NdArray;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OpsetUpgradeTest {
  private static float[] raisedResult(Sketch sketch, int opset, NdArray x) {
    ModelDef raised = OpsetUpgrade.raise(sketch.normalized(), opset);
    assertThat(raised.opset()).isEqualTo(opset);
    return Sketch.run(raised, Map.of("x", x)).values().iterator().next().toFloatArray();
  }

  @Test
  void turnsAttributesIntoInputs() {
    Sketch sketch =
        new Sketch(9)
            .input("x", 4)
            .nodes(
                "s = Slice(x) starts=[1] ends=[4] axes=[0]",
                "c = Clip(s) max=3.5",
                "p = Pad(c) pads=[1,0] value=7.0",
                "u = Unsqueeze(p) axes=[0]",
                "y = ReduceMax(u) axes=[0]")
            .output("y");
    for (int opset : new int[] {11, 13, 21}) {
      assertThat(raisedResult(sketch, opset, NdArray.ofFloats(new float[] {1, 2, 3, 4}, 4)))
          .containsExactly(7, 2, 3, 3.5f);
    }
  }

  @Test
  void alignsTheOldBroadcastAtItsAxis() {
    Sketch sketch =
        new Sketch(6)
            .input("x", 2, 2)
            .constant("b", NdArray.ofFloats(new float[] {10, 20}, 2))
            .nodes("y = Add(x, b) broadcast=1 axis=0")
            .output("y");
    assertThat(raisedResult(sketch, 13, NdArray.ofFloats(new float[] {1, 2, 3, 4}, 2, 2)))
        .containsExactly(11, 12, 23, 24);
  }

  @Test
  void keepsTheOldSoftmaxOverAllTrailingAxes() {
    Sketch sketch = new Sketch(11).input("x", 1, 2, 2).nodes("y = Softmax(x)").output("y");
    assertThat(raisedResult(sketch, 13, NdArray.ofFloats(new float[4], 1, 2, 2)))
        .containsOnly(0.25f);
  }

  @Test
  void turnsUpsampleIntoResize() {
    Sketch sketch =
        new Sketch(7)
            .input("x", 1, 1, 1, 2)
            .node(Sketch.parse("y = Upsample(x)").with("scales", new float[] {1, 1, 1, 3}))
            .output("y");
    assertThat(raisedResult(sketch, 13, NdArray.ofFloats(new float[] {1, 2}, 1, 1, 1, 2)))
        .containsExactly(1, 1, 1, 2, 2, 2);
  }

  @Test
  void raisesTheIrVersionWithTheOpset() {
    ModelDef old =
        new Sketch(8).input("x", 1).output("x").normalized().withVersions(4, Map.of("", 8));
    assertThat(OpsetUpgrade.raise(old, 13).irVersion()).isEqualTo(7);
    assertThat(OpsetUpgrade.raise(old, 21).irVersion()).isEqualTo(10);
  }
}
