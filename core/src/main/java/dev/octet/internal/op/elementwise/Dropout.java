package dev.octet.internal.op.elementwise;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.op.Elements;
import dev.octet.internal.op.Extents;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Dropout outside training, which drops nothing. */
record Dropout(boolean hasMask) implements Operator {
  private static final int RATIO = 1;
  private static final int TRAINING_MODE = 2;

  static Operator create(Node node) {
    if (!node.hasOutput(1) && !node.hasInput(TRAINING_MODE)) {
      return (Operator.View) in -> List.of(in.shape(0));
    }
    return new Dropout(node.hasOutput(1));
  }

  @Override
  public DataType type(Inputs in, int output) {
    if (in.hasValue(TRAINING_MODE) && (!in.has(RATIO) || in.hasValue(RATIO))) {
      checkNothingDrops(in);
    }
    return output == 1 ? DataType.BOOL : in.requireType(0, DataType::isFloat);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Extents.checkScalar(in, RATIO);
    Extents.checkScalar(in, TRAINING_MODE);
    return Collections.nCopies(hasMask ? 2 : 1, in.shape(0));
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    boolean mayTrain = in.has(TRAINING_MODE);
    boolean hasRatio = in.has(RATIO);
    NdArray kept = NdArray.scalar(DataType.BOOL, 1);
    return (x, y, workers) -> {
      if (mayTrain) {
        checkNothingDrops(x[TRAINING_MODE], hasRatio ? x[RATIO] : null);
      }
      Elements.copy(x[0], y[0]);
      if (hasMask) {
        Elements.fill(kept, y[1], 0, y[1].count());
      }
    };
  }

  private static void checkNothingDrops(Inputs in) {
    Extents.checkScalar(in, RATIO);
    Extents.checkScalar(in, TRAINING_MODE);
    checkNothingDrops(in.value(TRAINING_MODE), in.has(RATIO) ? in.value(RATIO) : null);
  }

  private static void checkNothingDrops(NdArray training, @Nullable NdArray ratio) {
    if (training.getLong(0) != 0 && (ratio == null || ratio.getDouble(0) != 0)) {
      throw Operator.unsupported("training mode");
    }
  }
}
