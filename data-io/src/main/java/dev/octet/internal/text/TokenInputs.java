package dev.octet.internal.text;

import dev.octet.OctetException;
import dev.octet.Tensor;
import dev.octet.TensorInfo;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The inputs of a model that takes tokens, recognized by their names. */
public final class TokenInputs {
  /** What an input is given, and the words that give it away, in the order they are tried. */
  private enum Role {
    MASK("mask"),
    TYPES("type|segment"),
    POSITIONS("position"),
    IDS("ids|token");

    private final Pattern words;

    Role(String words) {
      this.words = Pattern.compile(words, Pattern.CASE_INSENSITIVE);
    }

    boolean fits(String name) {
      return words.matcher(name).find();
    }

    int[] values(Tokens row) {
      return switch (this) {
        case MASK -> row.mask();
        case TYPES -> row.types();
        case IDS -> row.ids();
        case POSITIONS -> {
          int[] positions = new int[row.length()];
          for (int i = 1; i < positions.length; i++) {
            positions[i] = positions[i - 1] + row.mask()[i - 1];
          }
          yield positions;
        }
      };
    }
  }

  private final Map<Role, TensorInfo> inputs = new LinkedHashMap<>();

  public TokenInputs(List<TensorInfo> declared) {
    for (TensorInfo input : declared) {
      Optional<Role> role =
          declared.size() == 1
              ? Optional.of(Role.IDS)
              : Arrays.stream(Role.values()).filter(r -> r.fits(input.name())).findFirst();
      boolean usable = !input.hasShape() || input.shape().length == 2;
      boolean taken = usable && role.isPresent() && inputs.putIfAbsent(role.get(), input) == null;
      if (!taken && !input.isOptional()) {
        throw new OctetException(
            "the model's input %s cannot be made from text; a tokenizer gives input_ids, attention_mask, token_type_ids and position_ids, each [batch,length]"
                .formatted(input));
      }
    }
    if (!inputs.containsKey(Role.IDS)) {
      throw new OctetException("the model has no input for token ids, such as input_ids");
    }
  }

  /** Returns whether the model can be told to ignore padding. */
  public boolean hasMask() {
    return inputs.containsKey(Role.MASK);
  }

  /** Returns the extent to which the model fixes the batch (0) or the length (1), or zero. */
  public int fixed(int axis) {
    return inputs.values().stream()
        .filter(TensorInfo::hasShape)
        .mapToInt(input -> (int) input.shape()[axis])
        .reduce(0, Math::max);
  }

  /** Pads the rows to the longest, or to the model's own length, and stacks them. */
  public Map<String, Tensor> tensors(List<Tokens> rows, Padding padding) {
    int length = rows.stream().mapToInt(Tokens::length).reduce(fixed(1), Math::max);
    List<Tokens> padded = rows.stream().map(row -> padding.fill(row, length)).toList();
    Map<String, Tensor> tensors = new LinkedHashMap<>();
    inputs.forEach(
        (role, input) -> {
          int[] values = padded.stream().map(role::values).flatMapToInt(Arrays::stream).toArray();
          tensors.put(input.name(), Tensor.ofInts(values, rows.size(), length).cast(input.type()));
        });
    return tensors;
  }
}
