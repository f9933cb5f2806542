package dev.octet.internal.data;

import dev.octet.Limits;
import dev.octet.OctetException;
import dev.octet.internal.file.FileErrors;
import dev.octet.internal.tensor.Budget;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads the text files that users write. */
public final class TextFile {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private TextFile() {}

  /** Returns a UTF-8 file's text without a byte-order mark. */
  public static String read(Path file, Limits limits) {
    return FileErrors.at(file, () -> decode(file, limits));
  }

  private static String decode(Path file, Limits limits) throws IOException {
    FileErrors.requireFile(file);
    Budget.checkMemory(limits, Files.size(file));
    String text;
    try {
      text = Files.readString(file);
    } catch (CharacterCodingException e) {
      throw notUtf8();
    }
    if (text.indexOf('\0') >= 0) {
      throw notUtf8();
    }
    return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
  }

  private static OctetException notUtf8() {
    return new OctetException("this is not UTF-8 text; save it with the encoding UTF-8");
  }
}
