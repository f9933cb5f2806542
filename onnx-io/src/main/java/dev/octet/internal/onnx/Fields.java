package dev.octet.internal.onnx;

import static com.google.protobuf.WireFormat.WIRETYPE_FIXED32;
import static com.google.protobuf.WireFormat.WIRETYPE_FIXED64;
import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;
import static com.google.protobuf.WireFormat.WIRETYPE_VARINT;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import dev.octet.internal.ir.Extras;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * A view of one message's fields, in bytes that the {@link Census} has found well formed. Models
 * are read through it because loading protobuf's generated parsers, and copying each message twice
 * to learn its extras, would double the time that a new JVM takes to read one.
 *
 * <p>As in protobuf, the last of a single field counts, and the parts of a message are merged.
 */
final class Fields {
  /**
   * Adjacent values with one tag, so that a million strings do not take a million of these.
   *
   * @param content where the last value begins, after its tag and its length
   */
  private record Span(int tag, byte[] bytes, int start, int content, int end) {
    int field() {
      return WireFormat.getTagFieldNumber(tag);
    }

    int length() {
      return end - content;
    }

    String text() {
      return new String(bytes, content, length(), UTF_8);
    }

    ByteBuffer buffer() {
      return ByteBuffer.wrap(bytes, content, length()).slice();
    }
  }

  private final List<Span> spans = new ArrayList<>();

  private Fields() {}

  /** Takes a message in any number of pieces, each of whole fields. */
  static Fields of(byte[]... pieces) {
    Fields fields = new Fields();
    for (byte[] piece : pieces) {
      fields.add(piece, 0, piece.length);
    }
    return fields;
  }

  private void add(byte[] bytes, int from, int length) {
    scan(bytes, from, length, true, spans::add);
  }

  private static void scan(byte[] bytes, int from, int length, boolean joins, Consumer<Span> sink) {
    CodedInputStream in = CodedInputStream.newInstance(bytes, from, length);
    try {
      for (int start = from, tag = in.readTag(); tag != 0; ) {
        int size = -1;
        if (WireFormat.getTagWireType(tag) == WIRETYPE_LENGTH_DELIMITED) {
          size = in.readRawVarint32();
        }
        int content = from + in.getTotalBytesRead();
        if (size < 0) {
          in.skipField(tag);
        } else {
          in.skipRawBytes(size);
        }
        int end = from + in.getTotalBytesRead();
        int next = in.readTag();
        if (next != tag || !joins) {
          sink.accept(new Span(tag, bytes, start, content, end));
          start = end;
        }
        tag = next;
      }
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }

  static int tag(int field, int wireType) {
    return field << 3 | wireType;
  }

  /** Passes on each message, string or run of bytes in a field. */
  private void forEach(int field, Consumer<Span> action) {
    for (int i = 0; i < spans.size(); i++) {
      Span span = spans.get(i);
      if (span.tag == tag(field, WIRETYPE_LENGTH_DELIMITED)) {
        scan(span.bytes, span.start, span.end - span.start, false, action);
      }
    }
  }

  private int lastIndex(int tag) {
    int at = spans.size() - 1;
    while (at >= 0 && spans.get(at).tag != tag) {
      at--;
    }
    return at;
  }

  boolean isEmpty() {
    return spans.isEmpty();
  }

  /** Returns whether a message, a string or bytes are set. */
  boolean has(int field) {
    return has(field, WIRETYPE_LENGTH_DELIMITED);
  }

  boolean has(int field, int wireType) {
    return lastIndex(tag(field, wireType)) >= 0;
  }

  /** Returns whether an integer is set, and not overruled by a string of the same oneof. */
  boolean hasNumberAfter(int numberField, int textField) {
    return lastIndex(tag(numberField, WIRETYPE_VARINT))
        > lastIndex(tag(textField, WIRETYPE_LENGTH_DELIMITED));
  }

  long number(int field) {
    return last(field, WIRETYPE_VARINT);
  }

  float real(int field) {
    return Float.intBitsToFloat((int) last(field, WIRETYPE_FIXED32));
  }

  private long last(int field, int wireType) {
    int at = lastIndex(tag(field, wireType));
    long value = 0;
    if (at >= 0) {
      for (Numbers all = new Numbers(List.of(spans.get(at)), wireType); all.hasNext(); ) {
        value = all.next();
      }
    }
    return value;
  }

  String text(int field) {
    int at = lastIndex(tag(field, WIRETYPE_LENGTH_DELIMITED));
    return at < 0 ? "" : spans.get(at).text();
  }

  List<String> texts(int field) {
    List<String> texts = new ArrayList<>();
    forEach(field, span -> texts.add(span.text()));
    return texts;
  }

  int countTexts(int field) {
    int[] count = {0};
    forEach(field, span -> count[0]++);
    return count[0];
  }

  /** Returns a view of a field's bytes. */
  ByteBuffer bytes(int field) {
    int at = lastIndex(tag(field, WIRETYPE_LENGTH_DELIMITED));
    return at < 0 ? ByteBuffer.allocate(0) : spans.get(at).buffer();
  }

  /** Returns whether every value of a field would survive a String. */
  boolean isText(int field) {
    boolean[] survives = {true};
    forEach(field, span -> survives[0] &= UTF_8.encode(span.text()).equals(span.buffer()));
    return survives[0];
  }

  Fields message(int field) {
    Fields merged = new Fields();
    forEach(field, span -> merged.add(span.bytes, span.content, span.length()));
    return merged;
  }

  List<Fields> messages(int field) {
    List<Fields> messages = new ArrayList<>();
    forEach(
        field,
        span -> {
          Fields message = new Fields();
          message.add(span.bytes, span.content, span.length());
          messages.add(message);
        });
    return messages;
  }

  /** Returns the values of a repeated field of numbers, packed or not. */
  Numbers numbers(int field, int wireType) {
    List<Span> found = new ArrayList<>();
    for (Span span : spans) {
      if (span.tag == tag(field, WIRETYPE_LENGTH_DELIMITED)) {
        scan(span.bytes, span.start, span.end - span.start, false, found::add);
      } else if (span.tag == tag(field, wireType)) {
        found.add(span);
      }
    }
    return new Numbers(found, wireType);
  }

  int count(int field, int wireType) {
    int count = 0;
    for (Numbers all = numbers(field, wireType); all.hasNext(); ) {
      count += all.skip();
    }
    return count;
  }

  long[] longs(int field) {
    long[] values = new long[count(field, WIRETYPE_VARINT)];
    Numbers all = numbers(field, WIRETYPE_VARINT);
    for (int i = 0; all.hasNext(); i++) {
      values[i] = all.next();
    }
    return values;
  }

  Fields without(int... fields) {
    Fields rest = new Fields();
    for (Span span : spans) {
      boolean stays = true;
      for (int field : fields) {
        stays &= span.field() != field;
      }
      if (stays) {
        rest.spans.add(span);
      }
    }
    return rest;
  }

  /** A string that is set but empty stays, so that it is written again. */
  Fields withoutText(int field) {
    int at = lastIndex(tag(field, WIRETYPE_LENGTH_DELIMITED));
    return at < 0 || spans.get(at).length() == 0 ? this : without(field);
  }

  /** Replaces a field that holds a message, or bytes. */
  Fields with(int field, byte[] content) {
    Fields changed = without(field);
    byte[] encoded = Wire.field(field, content);
    changed.add(encoded, 0, encoded.length);
    return changed;
  }

  /**
   * Copies the fields, so as not to keep the rest of a file alive, unless they fill their array.
   */
  byte[] toBytes() {
    int length = 0;
    boolean shareArray = !spans.isEmpty();
    for (Span span : spans) {
      length += span.end - span.start;
      shareArray &= span.bytes == spans.get(0).bytes;
    }
    if (shareArray && length == spans.get(0).bytes.length) {
      return spans.get(0).bytes;
    }
    byte[] all = new byte[length];
    int at = 0;
    for (Span span : spans) {
      System.arraycopy(span.bytes, span.start, all, at, span.end - span.start);
      at += span.end - span.start;
    }
    return all;
  }

  Extras extras() {
    return isEmpty() ? Extras.NONE : new Extras(toBytes());
  }

  /** Gives numbers one at a time, floats as their bits. */
  static final class Numbers {
    private final List<Span> spans;
    private final int wireType;
    private int nextSpan;
    private CodedInputStream in = CodedInputStream.newInstance(Extras.NONE.bytes());
    private int length;
    private boolean hasTags;

    private Numbers(List<Span> spans, int wireType) {
      this.spans = spans;
      this.wireType = wireType;
    }

    boolean hasNext() {
      while (in.getTotalBytesRead() == length && nextSpan < spans.size()) {
        Span span = spans.get(nextSpan++);
        hasTags = WireFormat.getTagWireType(span.tag) == wireType;
        int from = hasTags ? span.start : span.content;
        length = span.end - from;
        in = CodedInputStream.newInstance(span.bytes, from, length);
      }
      return in.getTotalBytesRead() < length;
    }

    /** Passes over one number, or over all of a run of packed floats, and returns how many. */
    int skip() {
      if (hasTags || wireType == WIRETYPE_VARINT) {
        next();
        return 1;
      }
      int bytes = length - in.getTotalBytesRead();
      length -= bytes;
      return bytes / (wireType == WIRETYPE_FIXED32 ? Float.BYTES : Double.BYTES);
    }

    /** May follow only a {@link #hasNext} that was true. */
    long next() {
      try {
        if (hasTags) {
          in.readTag();
        }
        return switch (wireType) {
          case WIRETYPE_FIXED32 -> in.readRawLittleEndian32();
          case WIRETYPE_FIXED64 -> in.readRawLittleEndian64();
          default -> in.readRawVarint64();
        };
      } catch (IOException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
