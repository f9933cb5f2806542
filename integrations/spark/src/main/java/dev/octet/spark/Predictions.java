package dev.octet.spark;

import dev.octet.Tensor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** A partition's rows with the model's outputs appended, computed a batch at a time. */
final class Predictions implements Iterator<Row> {
  /** A row and its cells for the model. */
  private record Parsed(Row row, List<InputColumn.Cell> cells) {
    List<List<Long>> shapes() {
      return cells.stream().map(InputColumn.Cell::shape).toList();
    }
  }

  private final Iterator<Row> source;
  private final SharedModel model;
  private final RowFeed feed;
  private final List<OutputColumn> outputs;
  private final int batchSize;
  private final Deque<Parsed> waiting = new ArrayDeque<>();
  private final Deque<Row> ready = new ArrayDeque<>();

  Predictions(
      Iterator<Row> source,
      SharedModel model,
      RowFeed feed,
      List<OutputColumn> outputs,
      int batchSize) {
    this.source = source;
    this.model = model;
    this.feed = feed;
    this.outputs = outputs;
    this.batchSize = feed.fixedBatch() > 0 ? Math.min(batchSize, feed.fixedBatch()) : batchSize;
  }

  @Override
  public boolean hasNext() {
    return !ready.isEmpty() || !waiting.isEmpty() || source.hasNext();
  }

  @Override
  public Row next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    if (ready.isEmpty()) {
      run(nextBatch());
    }
    return ready.remove();
  }

  /** Takes the next rows for as long as their shapes agree. */
  private List<Parsed> nextBatch() {
    while (waiting.size() < batchSize && source.hasNext()) {
      Row row = source.next();
      waiting.add(new Parsed(row, feed.read(row)));
    }
    List<Parsed> batch = new ArrayList<>(List.of(waiting.remove()));
    while (!waiting.isEmpty() && waiting.element().shapes().equals(batch.get(0).shapes())) {
      batch.add(waiting.remove());
    }
    return batch;
  }

  private void run(List<Parsed> batch) {
    Map<String, Tensor> results =
        model.session().run(feed.stack(batch.stream().map(Parsed::cells).toList()));
    int rows = Math.max(batch.size(), feed.fixedBatch());
    List<List<Object>> columns =
        outputs.stream()
            .map(output -> output.split(Objects.requireNonNull(results.get(output.name())), rows))
            .toList();
    for (int i = 0; i < batch.size(); i++) {
      Row row = batch.get(i).row();
      Object[] values = new Object[row.size() + columns.size()];
      for (int at = 0; at < values.length; at++) {
        values[at] = at < row.size() ? row.get(at) : columns.get(at - row.size()).get(i);
      }
      ready.add(RowFactory.create(values));
    }
  }
}
