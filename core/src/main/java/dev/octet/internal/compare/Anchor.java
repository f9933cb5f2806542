package dev.octet.internal.compare;

import dev.octet.DataType;
import dev.octet.internal.Bridge;
import dev.octet.internal.tensor.NdArray;
import java.util.Optional;

/**
 * A value that both models compute.
 *
 * @param reference its name in the reference
 * @param candidate its name in the candidate
 * @param type its type in the reference
 * @param encoding how the candidate holds it, if not as floats
 */
record Anchor(String reference, String candidate, DataType type, Optional<Encoding> encoding) {
  /** Returns what the candidate computed, as the reference would hold it. */
  NdArray real(NdArray stored) {
    NdArray real = encoding.map(known -> known.decode(stored)).orElse(stored);
    return real.type() == type ? real : Bridge.array(Bridge.tensor(real).cast(type));
  }
}
