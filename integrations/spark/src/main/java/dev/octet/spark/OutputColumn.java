package dev.octet.spark;

import dev.octet.DataType;
import dev.octet.OctetException;
import dev.octet.Tensor;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/** The column that one of a model's outputs becomes: a flat array for each row. */
record OutputColumn(String name, DataType type) implements Serializable {
  StructField field() {
    var element =
        switch (type) {
          case BOOL -> DataTypes.BooleanType;
          case FLOAT64 -> DataTypes.DoubleType;
          default -> type.isInteger() ? DataTypes.LongType : DataTypes.FloatType;
        };
    return DataTypes.createStructField(name, DataTypes.createArrayType(element, false), false);
  }

  /** Cuts the output of a run on {@code rows} rows into a primitive array for each. */
  List<Object> split(Tensor tensor, int rows) {
    long[] shape = tensor.shape();
    if (rows > 1 && (shape.length == 0 || shape[0] != rows)) {
      throw new OctetException(
          "the output '%s' is %s for %s rows; run with a batch size of 1"
              .formatted(name, tensor, rows));
    }
    Object all =
        switch (type) {
          case BOOL -> tensor.toBooleanArray();
          case FLOAT64 -> tensor.toDoubleArray();
          default -> type.isInteger() ? tensor.toLongArray() : tensor.toFloatArray();
        };
    int size = tensor.size() / rows;
    List<Object> cells = new ArrayList<>();
    for (int row = 0; row < rows; row++) {
      Object cell = Array.newInstance(all.getClass().getComponentType(), size);
      System.arraycopy(all, row * size, cell, 0, size);
      cells.add(cell);
    }
    return cells;
  }
}
