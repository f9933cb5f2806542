package dev.octet.internal.op.index;

import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.DataType;
import dev.octet.internal.op.Call;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class IndexingTest {
  @Test
  void indicesMayCountFromTheEnd() {
    assertThat(Call.of("Gather", "axis", 1).on("int8[2,3]", "int32[] -1")).isEqualTo("int8[2] 2 5");
    assertThat(Call.of("Gather").on("int8[2,3]", "int64[0]")).isEqualTo("int8[0,3]");
    assertThat(Call.of("GatherElements").on("int8[2,3]", "int64[1,2] -1 0"))
        .isEqualTo("int8[1,2] 3 1");
    assertThat(Call.of("GatherND", "batch_dims", 1).on("int8[2,2,2]", "int64[2,1] -1 0"))
        .isEqualTo("int8[2,2] 2 3 4 5");
  }

  @Test
  void indicesOutOfRangeAreRefused() {
    String message = "index 3 is out of range for an axis of 3";
    Call.of("Gather").refuses(message, "int8[3,2]", "int64[] 3");
    Call.of("GatherElements", "axis", 1).refuses(message, "int8[2,3]", "int64[1,1] 3");
    Call.of("GatherND").refuses(message, "int8[2,3]", "int64[2] 0 3");
    Call.of("ScatterND").refuses(message, "int8[2,3]", "int64[2] 0 3", "int8[]");
    Call.of("ScatterElements").refuses(message, "int8[3]", "int64[1] 3", "int8[1]");
    Call.of("GatherElements").refuses("do not fit", "int8[2,2]", "int64[1,3]");
    Call.of("ReverseSequence").refuses("length 3", "int8[2,1]", "int64[1] 3");
  }

  @Test
  void repeatedIndicesCombineInOrder() {
    Map.of("none", "3", "add", "9", "mul", "24", "max", "4", "min", "2")
        .forEach(
            (reduction, expected) -> {
              assertThat(
                      Call.of("ScatterElements", "reduction", reduction)
                          .on("float32[3]", "int64[2] 2 -1", "float32[2] 4 3"))
                  .isEqualTo("float32[3] 0 1 " + expected);
              assertThat(
                      Call.of("ScatterND", "reduction", reduction)
                          .on("int32[3]", "int64[2,1] 2 -1", "int32[2] 4 3"))
                  .isEqualTo("int32[3] 0 1 " + expected);
            });
  }

  @Test
  void topKIsAStableSortCutShort() {
    double[] values = new Random(1).ints(60, -5, 5).asDoubleStream().toArray();
    NdArray x = NdArray.of(DataType.FLOAT32, Shape.of(values.length), values);
    for (int sign : new int[] {1, -1}) {
      long[] order =
          IntStream.range(0, values.length)
              .boxed()
              .sorted(Comparator.comparingDouble(i -> sign * values[i] + 0.0))
              .mapToLong(i -> i)
              .toArray();
      for (int k : new int[] {0, 1, 2, 7, 60}) {
        NdArray[] top = Call.of("TopK", "largest", sign < 0).outputs(2).run(x, NdArray.vector(k));
        assertThat(top[1].toLongArray()).containsExactly(Arrays.copyOf(order, k));
      }
    }
    Call.of("TopK").refuses("k is 3", "float32[2]", "int64[1] 3");
  }

  @Test
  void uniqueReportsFirstPlacesInverseAndCounts() {
    assertThat(Call.of("Unique", "sorted", 0).outputs(4).on("float32[4] 2 0 2 -0.0"))
        .isEqualTo("float32[2] 2 0; int64[2] 0 1; int64[4] 0 1 0 1; int64[2] 2 2");
    assertThat(Call.of("Unique", "axis", 1).on("int8[2,3] 1 1 1 5 4 5"))
        .isEqualTo("int8[2,2] 1 1 4 5");
    assertThat(Call.of("Unique").on("int8[0]")).isEqualTo("int8[0]");
  }

  @Test
  void selectionsMayBeEmpty() {
    assertThat(Call.of("NonZero").on("float32[2,2] 0 NaN -0.0 1")).isEqualTo("int64[2,2] 0 1 1 1");
    assertThat(Call.of("NonZero").on("bool[2] 0 0")).isEqualTo("int64[1,0]");
    assertThat(Call.of("Compress", "axis", 1).on("int8[2,3]", "bool[2] 0 1"))
        .isEqualTo("int8[2,1] 1 4");
    assertThat(Call.of("Compress").on("int8[2,3]", "bool[1] 0")).isEqualTo("int8[0]");
  }

  @Test
  void oneHotLeavesIndicesOutOfRangeUnmarked() {
    assertThat(Call.of("OneHot").on("int64[3] -1 2 -3", "float32[] 2", "int8[2] 4 9"))
        .isEqualTo("int8[3,2] 4 9 4 4 4 4");
  }
}
