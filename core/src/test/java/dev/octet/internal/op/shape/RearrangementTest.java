package dev.octet.internal.op.shape;

import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.DataType;
import dev.octet.internal.ir.Fact;
import dev.octet.internal.op.Call;
import dev.octet.internal.tensor.Shape;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RearrangementTest {
  @Test
  void slicesClampTheirBoundsInBothDirections() {
    Call slice = Call.of("Slice");
    assertThat(
            slice.on("int8[5]", "int64[1] 99", "int64[1] -9223372036854775808", "", "int64[1] -2"))
        .isEqualTo("int8[3] 4 2 0");
    assertThat(slice.on("int8[2,3]", "int32[1] -2", "int32[1] 99", "int32[1] -1"))
        .isEqualTo("int8[2,2] 1 2 4 5");
    assertThat(slice.on("int8[5]", "int64[1] 1", "int64[1] 5", "", "int64[1] 4294967296"))
        .isEqualTo("int8[1] 1");
    assertThat(slice.on("int8[5]", "int64[1] 3", "int64[1] 1")).isEqualTo("int8[0]");
    slice.refuses("step is 0", "int8[5]", "int64[1]", "int64[1]", "", "int64[1]");
  }

  @Test
  void paddingMayBeLongerThanTheAxisAndCropsFirst() {
    Map.of(
            "reflect",
            "1 2 1 2 1",
            "wrap",
            "1 2 1 2 1",
            "edge",
            "1 2 2 2 2",
            "constant",
            "1 2 0 0 0")
        .forEach(
            (mode, expected) ->
                assertThat(Call.of("Pad", "mode", mode).on("int8[3]", "int64[2] -1 3"))
                    .isEqualTo("int8[5] " + expected));
    assertThat(Call.of("Pad", "mode", "reflect").on("int8[3,1]", "int64[2] 5 0", "", "int64[1] 0"))
        .isEqualTo("int8[8,1] 1 0 1 2 1 0 1 2");
    assertThat(Call.of("Pad").on("float32[0,2]", "int64[4] 1 0 0 0", "float32[] 9"))
        .isEqualTo("float32[1,2] 9 9");
    assertThat(Call.of("CenterCropPad").on("int8[1,4]", "int64[2] 2 1")).isEqualTo("int8[2,1] 1 0");
    Call.of("Pad", "mode", "edge").refuses("empty axis", "int8[0]", "int64[2] 1 1");
    Call.of("Pad").refuses("input 1 is required", "int8[2]");
    Call.of("Pad").refuses("negative", "int8[2]", "int64[2] -2 -1");
  }

  @Test
  void concatIgnoresInputsThatAddNothing() {
    assertThat(
            Call.of("Concat", "axis", -1).on("int8[0]", "int8[2,1] 8 9", "int8[2,0]", "int8[2,2]"))
        .isEqualTo("int8[2,3] 8 0 1 9 2 3");
    Call.of("Concat", "axis", 0).refuses("cannot be joined", "int8[1,2]", "int8[1,3]");
  }

  @Test
  void splitLeavesTheRestToTheLastPart() {
    assertThat(Call.of("Split", "num_outputs", 2, "axis", 1).outputs(2).on("int8[2,3]"))
        .isEqualTo("int8[2,2] 0 1 3 4; int8[2,1] 2 5");
    assertThat(Call.of("Split").outputs(2).on("int8[2]", "int64[2] 0 2"))
        .isEqualTo("int8[0]; int8[2] 0 1");
    Call.of("Split").outputs(2).refuses("cannot be split", "int8[3]", "int64[2] 1 1");
  }

  @Test
  void viewsHandleScalarsAndEmptyTensors() {
    assertThat(Call.of("Reshape").on("int8[1,1]", "int64[0]")).isEqualTo("int8[] 0");
    assertThat(Call.of("Reshape").on("int8[0,2,3]", "int64[2] 0 -1")).isEqualTo("int8[0,6]");
    assertThat(Call.of("Reshape", "allowzero", 1).on("int8[3,0]", "int64[2] 0 5"))
        .isEqualTo("int8[0,5]");
    assertThat(Call.of("Unsqueeze").on("int8[0]", "int64[2] -1 0")).isEqualTo("int8[1,0,1]");
    assertThat(Call.of("Flatten", "axis", 0).on("int8[]")).isEqualTo("int8[1,1] 0");
    Call.of("Reshape").refuses("cannot be reshaped to [4, -1]", "int8[6]", "int64[2] 4 -1");
    Call.of("Squeeze").refuses("is not 1", "int8[2]", "int64[1] 0");
    Call.of("Transpose", "perm", new int[] {0, 0}).refuses("twice", "int8[2,2]");
  }

  @Test
  void repeatsAndBlocksLandInTheirPlaces() {
    assertThat(Call.of("Tile").on("int16[2,1]", "int64[2] 2 2"))
        .isEqualTo("int16[4,2] 0 0 1 1 0 0 1 1");
    assertThat(Call.of("Expand").on("int16[2]", "int64[2] 2 1")).isEqualTo("int16[2,2] 0 1 0 1");
    assertThat(Call.of("DepthToSpace", "blocksize", 2).on("int8[1,8,1,1]"))
        .isEqualTo("int8[1,2,2,2] 0 2 4 6 1 3 5 7");
    assertThat(Call.of("SpaceToDepth", "blocksize", 2).on("int8[1,2,2,2]"))
        .isEqualTo("int8[1,8,1,1] 0 4 1 5 2 6 3 7");
    assertThat(Call.of("Trilu", "upper", 0).on("int8[2,3] 1 2 3 4 5 6", "int64[] 1"))
        .isEqualTo("int8[2,3] 1 2 0 4 5 6");
    assertThat(Call.of("EyeLike", "k", -1).on("int8[3,2]")).isEqualTo("int8[3,2] 0 0 1 0 0 1");
  }

  @Test
  void rangesCountExactlyAndRefuseToBeEndless() {
    assertThat(
            Call.of("Range")
                .on(
                    "int64[] -9223372036854775807",
                    "int64[] 9223372036854775807",
                    "int64[] 9223372036854775807"))
        .isEqualTo("int64[2] -9223372036854775807 0");
    assertThat(Call.of("Range").on("float32[] 1", "float32[] 0", "float32[] -0.5"))
        .isEqualTo("float32[2] 1 0.5");
    Call.of("Range").refuses("delta is 0", "int32[]", "int32[]", "int32[]");
    Call.of("Range").refuses("too large", "float32[]", "float32[] Infinity", "float32[] 1");
  }

  @Test
  void inferenceKeepsSymbolsAndRanks() {
    int batch = -2;
    int tokens = -3;
    Fact x = Fact.of(DataType.FLOAT32, Shape.of(batch, tokens, 384));
    Fact unknownList = Fact.of(DataType.INT64, Shape.of(4));
    assertThat(Call.of("Reshape").infer(x, list("[4] 0 0 12 -1")))
        .isEqualTo(Shape.of(batch, tokens, 12, 32));
    assertThat(Call.of("Reshape").infer(x, list("[3] 0 -1 384"))).isEqualTo(x.shape());
    assertThat(Call.of("Reshape").infer(x, unknownList)).isEqualTo(Shape.ofRank(4));
    assertThat(Call.of("Slice").infer(x, list("[2] 0 1"), list("[2] 9223372036854775807 9")))
        .isEqualTo(Shape.of(batch, -1, 384));
    assertThat(Call.of("Concat", "axis", 2).infer(x, x)).isEqualTo(Shape.of(batch, tokens, 768));
    assertThat(Call.of("ReduceMean").infer(x, list("[1] -1")))
        .isEqualTo(Shape.of(batch, tokens, 1));
    assertThat(Call.of("Flatten").infer(x)).isEqualTo(Shape.of(batch, -1));
  }

  private static Fact list(String text) {
    return Fact.computed(Call.tensor("int64" + text));
  }
}
