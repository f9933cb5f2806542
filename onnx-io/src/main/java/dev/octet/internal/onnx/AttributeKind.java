package dev.octet.internal.onnx;

import dev.octet.internal.onnx.proto.AttributeProto;
import java.util.function.Predicate;

/** The kinds of attribute that the IR models, with their numbers in a file. */
enum AttributeKind {
  FLOAT(1, AttributeProto::hasFloatValue),
  INT(2, AttributeProto::hasIntValue),
  STRING(3, AttributeProto::hasStringValue),
  TENSOR(4, AttributeProto::hasTensor),
  GRAPH(5, AttributeProto::hasGraph),
  FLOATS(6, proto -> proto.getFloatsCount() > 0),
  INTS(7, proto -> proto.getIntsCount() > 0),
  STRINGS(8, proto -> proto.getStringsCount() > 0),
  SPARSE_TENSOR(11, AttributeProto::hasSparseTensor),
  OTHER(-1, proto -> false);

  private final int code;

  @SuppressWarnings("ImmutableEnumChecker") // The predicates hold no state.
  private final Predicate<AttributeProto> isSet;

  AttributeKind(int code, Predicate<AttributeProto> isSet) {
    this.code = code;
    this.isSet = isSet;
  }

  /** The earliest files state no kind, so there the field that is set tells it. */
  static AttributeKind of(AttributeProto proto) {
    for (AttributeKind kind : values()) {
      if (proto.getType() == 0 ? kind.isSet.test(proto) : proto.getType() == kind.code) {
        return kind;
      }
    }
    return OTHER;
  }

  int code() {
    return code;
  }
}
