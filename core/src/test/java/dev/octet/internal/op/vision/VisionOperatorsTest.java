package dev.octet.internal.op.vision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.op.Evaluator;
import dev.octet.internal.op.Target;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class VisionOperatorsTest {
  private static final NdArray SQUARE = floats(Shape.of(1, 1, 2, 2), 1, 2, 3, 4);

  private static NdArray floats(Shape shape, double... values) {
    return NdArray.of(DataType.FLOAT32, shape, values);
  }

  private static NdArray run(Node node, @Nullable NdArray... inputs) {
    return Evaluator.run(node, Target.PORTABLE, inputs)[0];
  }

  private static NdArray resize(Node node, NdArray x, long... sizes) {
    return run(node, x, null, null, NdArray.vector(sizes));
  }

  @Test
  void resizesToTheNearestInEveryType() {
    for (DataType type : List.of(DataType.FLOAT32, DataType.UINT8, DataType.INT64)) {
      NdArray x = NdArray.of(type, Shape.of(2, 2), 1, 2, 3, 4);
      assertThat(resize(Node.of("Resize", "y"), x, 4, 3).toLongArray())
          .containsExactly(1, 1, 2, 1, 1, 2, 3, 3, 4, 3, 3, 4);
    }
  }

  @Test
  void theBilinearStepAgreesWithTheGeneralOne() {
    double[] values = new Random(1).doubles(2 * 3 * 4 * 5).toArray();
    Shape shape = Shape.of(2, 3, 4, 5);
    Node node = Node.of("Resize", "y").with("mode", "linear");
    for (long[] sizes : new long[][] {{2, 3, 7, 3}, {2, 5, 9, 5}, {2, 3, 4, 8}, {3, 3, 4, 5}}) {
      NdArray general = resize(node, NdArray.of(DataType.FLOAT64, shape, values), sizes);
      assertThat(resize(node, floats(shape, values), sizes).toFloatArray())
          .containsExactly(general.toFloatArray(), within(1e-6f));
    }
  }

  @Test
  void cubicResizingSaturatesBytes() {
    NdArray edge = NdArray.of(DataType.UINT8, Shape.of(4), 0, 0, 255, 255);
    assertThat(resize(Node.of("Resize", "y").with("mode", "cubic"), edge, 8).toLongArray())
        .startsWith(0, 0, 0)
        .endsWith(255, 255, 255);
  }

  @Test
  void resizeTakesEmptyBatchesAndRefusesNonsense() {
    Node node = Node.of("Resize", "y");
    NdArray empty = floats(Shape.of(0, 2));
    assertThat(resize(node, empty, 0, 4).shape()).isEqualTo(Shape.of(0, 4));
    assertThatThrownBy(() -> resize(node, empty, 1, 4)).hasMessageContaining("empty axis");
    assertThatThrownBy(() -> resize(node, SQUARE, 4, 4)).hasMessageContaining("needs 4 values");
    assertThatThrownBy(() -> run(node, SQUARE)).hasMessageContaining("exactly one of");
    assertThatThrownBy(() -> run(node.with("mode", "area"), SQUARE))
        .hasMessage("unknown mode 'area'");
  }

  @Test
  void anIdentityGridSamplesTheImageItself() {
    NdArray identity = floats(Shape.of(1, 2, 3), 1, 0, 0, 0, 1, 0);
    NdArray grid = run(Node.of("AffineGrid", "y"), identity, NdArray.vector(1, 1, 2, 2));
    for (String mode : List.of("nearest", "linear", "cubic")) {
      assertThat(run(Node.of("GridSample", "y").with("mode", mode), SQUARE, grid).toFloatArray())
          .containsExactly(1, 2, 3, 4);
    }
  }

  @Test
  void poolsBoxes() {
    NdArray box = floats(Shape.of(1, 4), 0, 0, 2, 2);
    Node align = Node.of("RoiAlign", "y");
    assertThat(run(align, SQUARE, box, NdArray.vector(0)).toFloatArray()).containsExactly(2.5f);
    assertThatThrownBy(() -> run(align, SQUARE, box, NdArray.vector(1)))
        .hasMessageContaining("batch index 1");
    Node pool = Node.of("MaxRoiPool", "y").with("pooled_shape", new long[] {1, 2});
    assertThat(run(pool, SQUARE, floats(Shape.of(1, 5), 0, 0, 0, 1, 1)).toFloatArray())
        .containsExactly(3, 4);
  }

  @Test
  void suppressesOverlapsAndKeepsEqualScoresInOrder() {
    NdArray boxes = floats(Shape.of(1, 3, 4), 0, 0, 1, 1, 1, 1, 0, 0.1, 5, 5, 6, 6);
    NdArray scores = floats(Shape.of(1, 1, 3), -1, -1, 2);
    Node node = Node.of("NonMaxSuppression", "y");
    assertThat(run(node, boxes, scores, NdArray.vector(9), floats(Shape.SCALAR, 0.5)).toLongArray())
        .containsExactly(0, 0, 2, 0, 0, 0);
    assertThat(run(node, boxes, scores).shape()).isEqualTo(Shape.of(0, 3));
  }

  @Test
  void col2imAddsOverlappingBlocks() {
    NdArray blocks = floats(Shape.of(1, 2, 2), 1, 2, 10, 20);
    assertThat(
            run(Node.of("Col2Im", "y"), blocks, NdArray.vector(3), NdArray.vector(2))
                .toFloatArray())
        .containsExactly(1, 12, 20);
  }

  @Test
  void deformConvReadsBetweenPixels() {
    NdArray halfDown = floats(Shape.of(1, 2, 2, 2), 0.5, 0.5, 0.5, 0.5, 0, 0, 0, 0);
    NdArray weight = floats(Shape.of(1, 1, 1, 1), 2);
    assertThat(
            run(Node.of("DeformConv", "y"), SQUARE, weight, halfDown, floats(Shape.of(1), 1))
                .toFloatArray())
        .containsExactly(5, 7, 4, 5);
  }
}
