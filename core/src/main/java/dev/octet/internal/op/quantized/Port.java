package dev.octet.internal.op.quantized;

import static dev.octet.internal.op.Operator.check;

import dev.octet.DataType;
import dev.octet.OctetException;
import dev.octet.internal.math.ByteScale;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.tensor.NdArray;
import java.util.Arrays;

/**
 * Which of a node's inputs describe one 8-bit tensor. A missing scale is one, and a missing zero
 * point is zero.
 *
 * @param data the input whose type the tensor has
 */
record Port(int data, int scale, int zeroPoint) {
  /** An index at which no node has an input. */
  static final int ABSENT = Integer.MAX_VALUE;

  /** Returns the port of a tensor that its scale and zero point follow. */
  static Port at(int data) {
    return new Port(data, data + 1, data + 2);
  }

  static boolean isByte(DataType type) {
    return type == DataType.UINT8 || type == DataType.INT8;
  }

  static boolean has(NdArray[] in, int index) {
    return index < in.length && in[index] != null;
  }

  /** Returns the tensor's type, refusing a scale or zero point that does not go with it. */
  DataType type(Inputs in) {
    DataType type = in.requireType(data, Port::isByte);
    if (scale != ABSENT) {
      in.requireType(
          scale, kind -> kind.isFloat() && kind.bits() >= Short.SIZE && kind.bits() <= Float.SIZE);
    }
    return in.has(zeroPoint) ? in.commonType(data, zeroPoint) : type;
  }

  /** Refuses a scale or zero point that is known to hold other than one number. */
  void requirePerTensor(Inputs in) {
    for (int index : new int[] {scale, zeroPoint}) {
      boolean isSingle =
          !in.has(index) || !in.shape(index).isKnown() || in.shape(index).count() == 1;
      if (!isSingle) {
        throw new OctetException(
            "input " + index + " must be one number for the whole tensor, not " + in.shape(index));
      }
    }
  }

  /** Refuses a scale or zero point that is neither one number nor one for each channel. */
  void requirePerChannel(Inputs in, int channels) {
    for (int index : new int[] {scale, zeroPoint}) {
      if (in.has(index) && in.shape(index).isKnown() && channels >= 0) {
        int count = in.shape(index).count();
        check(
            count == 1 || count == channels,
            "input %s must hold 1 or %s numbers, not %s",
            index,
            channels,
            count);
      }
    }
  }

  /** Reads the scale of a whole tensor. */
  ByteScale read(NdArray[] in) {
    return new ByteScale(scale(in, 0), zeroPoint(in, 0), in[data].type() == DataType.INT8);
  }

  /** Returns one of the scales; a single one stands for all. */
  float scale(NdArray[] in, int index) {
    return has(in, scale) ? (float) in[scale].getDouble(in[scale].count() == 1 ? 0 : index) : 1;
  }

  int zeroPoint(NdArray[] in, int index) {
    return has(in, zeroPoint) ? element(in[zeroPoint], index) : 0;
  }

  /** Returns whether the tensor and its zero point are known, so that they can be packed. */
  boolean isConstant(Inputs in) {
    return in.hasValue(data) && (!in.has(zeroPoint) || in.hasValue(zeroPoint));
  }

  /** Returns the known tensor and zero point in their places, as a step would be given them. */
  NdArray[] constants(Inputs in) {
    NdArray[] values = new NdArray[in.count()];
    values[data] = in.value(data);
    if (in.has(zeroPoint)) {
      values[zeroPoint] = in.value(zeroPoint);
    }
    return values;
  }

  /** Returns a run of zero points. */
  int[] zeroPoints(NdArray[] in, int first, int count) {
    int[] zeroPoints = new int[count];
    Arrays.setAll(zeroPoints, i -> zeroPoint(in, first + i));
    return zeroPoints;
  }

  private static int element(NdArray values, int index) {
    return (int) values.getLong(values.count() == 1 ? 0 : index);
  }
}
