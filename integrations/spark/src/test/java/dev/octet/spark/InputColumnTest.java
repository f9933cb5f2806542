package dev.octet.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.octet.DataType;
import dev.octet.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import scala.jdk.javaapi.CollectionConverters;

class InputColumnTest {
  private static Object array(Object... items) {
    return CollectionConverters.asScala(Arrays.asList(items));
  }

  private static Tensor read(DataType type, Row row, long... declared) {
    return new RowFeed(List.of(new InputColumn("x", 0, type, declared)))
        .sample(row)
        .getOrDefault("x", Tensor.ofInts(new int[0], 0));
  }

  @Test
  void shapesComeFromNestingOrFromTheModel() {
    Tensor expected = Tensor.ofLongs(new long[] {1, 2, 3, 4}, 1, 2, 2);
    assertThat(read(DataType.INT64, RowFactory.create(array(1, 2, 3, 4)), -1, -1, 2))
        .isEqualTo(expected);
    assertThat(read(DataType.INT64, RowFactory.create(array(array(1, 2), array(3, 4))), -1, -1, -1))
        .isEqualTo(expected);
    assertThat(read(DataType.FLOAT32, RowFactory.create(0.5), 2, 1))
        .isEqualTo(Tensor.ofFloats(new float[] {0.5f, 0.5f}, 2, 1));
  }

  @Test
  void cellsThatDoNotFitAreNamed() {
    Map<Object, String> problems =
        Map.of(
            array(1, 2, 3), "do not fill [-1, 2]",
            array(array(1, 2), array(3)), "unequal lengths",
            array(1, 300), "outside the range of uint8",
            array(1, 0.5), "holds 0.5");
    problems.forEach(
        (cell, message) ->
            assertThatThrownBy(() -> read(DataType.UINT8, RowFactory.create(cell), -1, -1, 2))
                .hasMessageContainingAll("the column 'x'", message));
    assertThatThrownBy(() -> read(DataType.UINT8, RowFactory.create(new Object[1]), -1))
        .hasMessageContaining("null");
  }
}
