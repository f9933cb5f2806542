package dev.octet.spark;

import dev.octet.Model;
import dev.octet.OctetException;
import dev.octet.Session;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * Runs a model over DataFrames, with one session on each executor. Each input is read from the
 * column of its name, and each output is appended as a column of flat arrays.
 *
 * <pre>{@code
 * Dataset<Row> scored = SparkInference.of(spark, model).withBatchSize(16).transform(images);
 * }</pre>
 */
public final class SparkInference {
  private final Model model;
  private final Broadcast<SharedModel> shared;
  private final int batchSize;

  private SparkInference(Model model, Broadcast<SharedModel> shared, int batchSize) {
    this.model = model;
    this.shared = shared;
    this.batchSize = batchSize;
  }

  /** Broadcasts a model of less than 2 GB, after checking on the driver that it can run. */
  public static SparkInference of(SparkSession spark, Model model) {
    Session.open(model, SharedModel.ONE_THREAD).close();
    return new SparkInference(model, SharedModel.broadcast(spark, model), 1);
  }

  /**
   * Sets the most neighbouring rows in one run. With the default of 1 no row's result depends on
   * the partitioning, whereas the rows of a batch share a dynamically quantized model's scales.
   */
  public SparkInference withBatchSize(int rows) {
    if (rows < 1) {
      throw new OctetException("the batch size must be at least 1, not " + rows);
    }
    return new SparkInference(model, shared, rows);
  }

  /** Returns the rows with the model's outputs. Like any transformation, it runs when asked. */
  public Dataset<Row> transform(Dataset<Row> rows) {
    RowFeed feed = RowFeed.of(model, rows.schema());
    List<OutputColumn> outputs =
        model.outputs().stream()
            .map(output -> new OutputColumn(output.name(), output.type()))
            .toList();
    StructType schema = rows.schema();
    for (OutputColumn output : outputs) {
      if (Stream.of(rows.columns()).anyMatch(output.name()::equalsIgnoreCase)) {
        throw new OctetException(
            "the model's output '" + output.name() + "' is already a column; rename or drop that");
      }
      schema = schema.add(output.field());
    }
    return rows.mapPartitions(new Task(shared, feed, outputs, batchSize), Encoders.row(schema));
  }

  private record Task(
      Broadcast<SharedModel> shared, RowFeed feed, List<OutputColumn> outputs, int batchSize)
      implements MapPartitionsFunction<Row, Row> {
    @Override
    public Iterator<Row> call(Iterator<Row> rows) {
      return new Predictions(rows, shared.value(), feed, outputs, batchSize);
    }
  }
}
