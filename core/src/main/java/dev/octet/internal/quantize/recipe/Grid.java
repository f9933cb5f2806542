package dev.octet.internal.quantize.recipe;

import dev.octet.DataType;
import dev.octet.internal.math.QuantMath;
import dev.octet.internal.tensor.SmallFloat;

/**
 * The values that a quantized tensor may take, before a scale stretches them.
 *
 * @param reduced whether ranges map to half of the type
 */
public record Grid(DataType type, boolean symmetric, boolean reduced) {
  /** Returns the integer that the low end of a range maps to. */
  public int low() {
    if (type.isUnsigned()) {
      return 0;
    }
    if (reduced) {
      return QuantMath.min(type) / 2;
    }
    // Four bits are too few to give one value away for symmetry.
    return QuantMath.min(type) + (symmetric && type.bits() >= Byte.SIZE ? 1 : 0);
  }

  /** Returns the integer that the high end of a range maps to. */
  public int high() {
    if (!reduced) {
      return QuantMath.max(type);
    }
    return type == DataType.INT8 ? -low() : QuantMath.max(type) / 2;
  }

  /** Returns how many of the smallest steps span a range. */
  public double steps() {
    if (type.isFloat()) {
      SmallFloat format = SmallFloat.of(type);
      return 2.0 * format.largest() / format.decode(1);
    }
    return high() - low();
  }

  public boolean isByte() {
    return type.isInteger() && type.bits() == Byte.SIZE;
  }
}
