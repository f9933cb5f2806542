package dev.octet;

import dev.octet.internal.quantize.calibrate.Observed;
import dev.octet.internal.quantize.calibrate.Statistics;
import dev.octet.internal.quantize.calibrate.StatisticsFile;
import dev.octet.internal.quantize.recipe.Spelling;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.Set;

/**
 * The extremes and a histogram of every activation of one model, from {@link Quantizer#calibrate}.
 * They serve any calibration method and any types. Instances are immutable, and serializable so
 * that the partitions of a cluster job can each send theirs to be merged.
 */
public final class CalibrationStatistics implements Serializable {
  private static final long serialVersionUID = 1L;

  private final transient Statistics statistics;

  CalibrationStatistics(Statistics statistics) {
    this.statistics = statistics;
  }

  Statistics statistics() {
    return statistics;
  }

  /** Counts of a tensor's values in equal bins from {@code min} to {@code max}. */
  public record Histogram(float min, float max, long[] counts) {}

  /** Reads what {@link #write} wrote, and leaves the stream open. */
  public static CalibrationStatistics read(InputStream in) {
    return new CalibrationStatistics(StatisticsFile.read(in));
  }

  /** Writes the versioned binary form, and leaves the stream open. */
  public void write(OutputStream out) {
    StatisticsFile.write(statistics, out);
  }

  /** Returns exactly what calibrating on both sets of samples at once gives, in any order. */
  public CalibrationStatistics merge(CalibrationStatistics other) {
    return new CalibrationStatistics(statistics.merge(other.statistics));
  }

  /** Returns the number of samples seen. */
  public long samples() {
    return statistics.samples();
  }

  /** Returns the names of the tensors seen. */
  public Set<String> tensors() {
    return statistics.tensors().keySet();
  }

  /** Returns the finite values of one of the {@link #tensors} in the given number of bins. */
  public Histogram histogram(String tensor, int bins) {
    Observed seen = statistics.tensors().get(tensor);
    if (seen == null) {
      throw new OctetException(
          "the statistics have no tensor '" + tensor + "'" + Spelling.hint(tensor, tensors()));
    }
    if (bins < 1) {
      throw new OctetException("a histogram needs at least one bin, not " + bins);
    }
    return new Histogram(seen.min(), seen.max(), seen.bins().regroup(seen.min(), seen.max(), bins));
  }

  private Object writeReplace() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    write(bytes);
    return new Serialized(bytes.toByteArray());
  }

  private record Serialized(byte[] file) implements Serializable {
    private Object readResolve() {
      return read(new ByteArrayInputStream(file));
    }
  }
}
