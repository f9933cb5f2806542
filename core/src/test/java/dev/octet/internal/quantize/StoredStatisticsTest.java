package dev.octet.internal.quantize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.CalibrationStatistics;
import dev.octet.Model;
import dev.octet.Quantizer;
import dev.octet.Tensor;
import dev.octet.internal.rewrite.Sketch;
import dev.octet.internal.tensor.NdArray;
import java.io.ByteArrayInputStream;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Files that users have saved must open in every later release. Never regenerate these bytes. */
class StoredStatisticsTest {
  private static final String VERSION_1 =
      "T0NURVRDQUwAAAABAAg2NGRiYTk4MwAAAAAAAAABAAAAAgABeL+AAABAQAAAAAAAAAAAAAIAAAAAAAAAAAAAAAAA"
          + "AAAA//UAAvgAAAAAAAAAAAEYAAAAAAAAAAABAAF5wWAAAEEAAAAAAAAAAAAAAgAAAAAAAAAAAAAAAAAAAAD/9wAC"
          + "5AAAAAAAAAAAARAAAAAAAAAAAAEAAAABAAhNYXRNdWxfMAAAAAAAAAAEWf8qMQ==";

  private static final Model MODEL =
      new Sketch(17)
          .input("x", 1, 2)
          .constant("w", NdArray.ofFloats(new float[] {1, 2, 3, -4}, 2, 2))
          .nodes("y = MatMul(x, w)")
          .output("y")
          .model();

  @Test
  void version1StillQuantizesItsModel() {
    List<Map<String, Tensor>> samples =
        List.of(Map.of("x", Tensor.ofFloats(new float[] {-1, 3}, 1, 2)));
    CalibrationStatistics saved =
        CalibrationStatistics.read(new ByteArrayInputStream(Base64.getDecoder().decode(VERSION_1)));
    assertThat(saved.samples()).isEqualTo(1);
    assertThat(saved.histogram("y", 2))
        .extracting(CalibrationStatistics.Histogram::min, CalibrationStatistics.Histogram::max)
        .containsExactly(-14f, 8f);
    Quantizer plain = Quantizer.defaults().withPlain(true);
    assertThat(plain.quantize(MODEL, saved).report().ranges())
        .isNotEmpty()
        .isEqualTo(plain.quantize(MODEL, samples).report().ranges());
  }
}
