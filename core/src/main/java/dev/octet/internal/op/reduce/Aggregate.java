package dev.octet.internal.op.reduce;

import dev.octet.DataType;
import dev.octet.internal.op.Types;
import dev.octet.internal.tensor.NdArray;

/** What a reduction makes of a group of elements. */
enum Aggregate {
  SUM,
  MEAN,
  PRODUCT,
  MAX,
  MIN,
  L1,
  L2,
  SUM_SQUARE,
  LOG_SUM,
  LOG_SUM_EXP;

  boolean accepts(DataType type) {
    return Types.isNumber(type) || Types.isBool(type) && (this == MAX || this == MIN);
  }

  /** Stores the result of the group that starts at some element. */
  void reduce(NdArray x, Groups groups, int start, NdArray y, int yAt) {
    if (x.type().isFloat() || this == L2 || this == LOG_SUM || this == LOG_SUM_EXP) {
      y.setDouble(yAt, ofReals(x, groups, start));
    } else {
      y.setLong(yAt, ofIntegers(x, groups, start));
    }
  }

  double ofReals(NdArray x, Groups groups, int start) {
    double shift = 0;
    if (this == LOG_SUM_EXP) {
      double max = MAX.ofReals(x, groups, start);
      shift = Double.isFinite(max) ? max : 0;
    }
    // ONNX Runtime rounds after each operation, but its exponential is not ours anyway.
    boolean single = x.type() == DataType.FLOAT32 && this != LOG_SUM_EXP;
    double result = neutralReal();
    for (int member = 0; member < groups.size(); member += groups.run()) {
      int at = groups.at(start, member);
      for (int i = 0; i < groups.run(); i++) {
        double next = combine(result, x.getDouble(at + i * groups.step()) - shift, single);
        result = single ? (float) next : next;
      }
    }
    return switch (this) {
      case MEAN -> result / groups.size();
      case L2 -> Math.sqrt(result);
      case LOG_SUM, LOG_SUM_EXP -> StrictMath.log(result) + shift;
      default -> result;
    };
  }

  private double neutralReal() {
    return switch (this) {
      case PRODUCT -> 1;
      case MAX -> Double.NEGATIVE_INFINITY;
      case MIN -> Double.POSITIVE_INFINITY;
      default -> 0;
    };
  }

  private double combine(double result, double value, boolean single) {
    return switch (this) {
      case SUM, MEAN, LOG_SUM -> result + value;
      case PRODUCT -> result * value;
      case MAX -> Math.max(result, value);
      case MIN -> Math.min(result, value);
      case L1 -> result + Math.abs(value);
      case L2, SUM_SQUARE -> result + (single ? (float) (value * value) : value * value);
      case LOG_SUM_EXP -> result + StrictMath.exp(value);
    };
  }

  private long ofIntegers(NdArray x, Groups groups, int start) {
    DataType type = x.type();
    long result = neutralInteger(type);
    for (int member = 0; member < groups.size(); member += groups.run()) {
      int at = groups.at(start, member);
      for (int i = 0; i < groups.run(); i++) {
        long value = x.getLong(at + i * groups.step());
        result =
            switch (this) {
              case PRODUCT -> result * value;
              case MAX -> Types.compare(type, value, result) > 0 ? value : result;
              case MIN -> Types.compare(type, value, result) < 0 ? value : result;
              case L1 -> result + (type.isUnsigned() ? value : Math.abs(value));
              case SUM_SQUARE -> result + value * value;
              default -> result + value;
            };
      }
    }
    if (this != MEAN || groups.size() == 0) {
      return result;
    }
    return type.isUnsigned() ? Long.divideUnsigned(result, groups.size()) : result / groups.size();
  }

  private long neutralInteger(DataType type) {
    boolean signed = type.isInteger() && !type.isUnsigned();
    int valueBits = Types.isBool(type) ? 1 : type.bits() - (signed ? 1 : 0);
    long largest = -1L >>> (Long.SIZE - valueBits);
    return switch (this) {
      case PRODUCT -> 1;
      case MAX -> signed ? ~largest : 0;
      case MIN -> largest;
      default -> 0;
    };
  }
}
