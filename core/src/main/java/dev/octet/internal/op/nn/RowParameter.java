package dev.octet.internal.op.nn;

import dev.octet.internal.tensor.Shape;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An input that is broadcast over a tensor whose last axes form rows. */
final class RowParameter {
  private final int[] starts;

  /** Where each element of a row lies from its start, or null if they are adjacent. */
  private final int @Nullable [] places;

  RowParameter(Shape parameter, Shape tensor, int axis) {
    Layout view = Layout.of(parameter).broadcastTo(tensor);
    int rowAxes = tensor.rank() - axis;
    Shape row = tensor.slice(axis, tensor.rank());
    boolean sameForAllRows = parameter.rank() <= rowAxes;
    starts = sameForAllRows ? new int[] {0} : view.dropLast(rowAxes).offsets();
    boolean adjacent =
        parameter.count(Math.max(0, parameter.rank() - rowAxes), parameter.rank()) == row.count();
    places =
        adjacent
            ? null
            : new Layout(row, Arrays.copyOfRange(view.strides(), axis, tensor.rank())).offsets();
  }

  /** Returns the index of the value for one element of a row. */
  int index(int row, int element) {
    return starts[starts.length == 1 ? 0 : row] + (places == null ? element : places[element]);
  }

  /** Returns whether each row has a value for every element, side by side. */
  boolean fillsRows() {
    return places == null;
  }
}
