package dev.octet.spark;

import dev.octet.Model;
import dev.octet.Tensor;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/** Turns rows into a model's inputs, each from the column of its name. */
record RowFeed(List<InputColumn> columns) implements Serializable {
  static RowFeed of(Model model, StructType schema) {
    Set<String> names = Set.copyOf(List.of(schema.fieldNames()));
    return new RowFeed(
        model.inputs().stream()
            .filter(input -> !input.isOptional() || names.contains(input.name()))
            .map(input -> InputColumn.of(input, schema))
            .toList());
  }

  /** Returns the batch size that the model is fixed to, or zero. */
  int fixedBatch() {
    return columns.stream().mapToInt(InputColumn::fixedBatch).max().orElse(0);
  }

  List<InputColumn.Cell> read(Row row) {
    return columns.stream().map(column -> column.read(row)).toList();
  }

  /** Returns the inputs of a run on one row. */
  Map<String, Tensor> sample(Row row) {
    return stack(List.of(read(row)));
  }

  /** Stacks rows of equal shapes, repeating them if the model's batch is fixed and larger. */
  Map<String, Tensor> stack(List<List<InputColumn.Cell>> rows) {
    Map<String, Tensor> inputs = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      List<InputColumn.Cell> cells = new ArrayList<>();
      for (int row = 0; row < Math.max(rows.size(), fixedBatch()); row++) {
        cells.add(rows.get(row % rows.size()).get(i));
      }
      inputs.put(columns.get(i).name(), columns.get(i).stack(cells));
    }
    return inputs;
  }
}
