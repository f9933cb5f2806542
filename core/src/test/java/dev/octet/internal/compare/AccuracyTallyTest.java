package dev.octet.internal.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.DataType;
import dev.octet.Model;
import dev.octet.internal.Bridge;
import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.ModelDef;
import dev.octet.internal.ir.ValueInfo;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AccuracyTallyTest {
  private static final ValueInfo BATCH_OF_TWO = ValueInfo.of("x", DataType.FLOAT32, Shape.of(2, 3));

  @Test
  void aVectorOfIntegersHoldsAClassForEachRow() {
    AccuracyTally tally = new AccuracyTally(new long[] {7, 0}, taking(BATCH_OF_TWO));
    tally.add(NdArray.of(DataType.INT64, Shape.of(2), new double[] {7, 4}));
    assertThat(tally.accuracy()).isEqualTo(0.5);
  }

  @Test
  void theFixedBatchNeedNotBeOnTheFirstInput() {
    ValueInfo rate = ValueInfo.of("rate", DataType.FLOAT32, Shape.of());
    AccuracyTally tally = new AccuracyTally(new long[] {1}, taking(rate, BATCH_OF_TWO));
    tally.add(NdArray.of(DataType.FLOAT32, Shape.of(2, 2), new double[] {0, 1, 0, 1}));
    assertThat(tally.accuracy()).isEqualTo(1);
  }

  private static Model taking(ValueInfo... inputs) {
    return Bridge.model(ModelDef.of(Graph.of(List.of(inputs), List.of(), Map.of(), List.of()), 17));
  }
}
