package dev.octet.internal.cli;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import dev.octet.SessionStep;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Prints results for other programs. */
final class Json {
  /** JSON has no infinity, and sorting by a ratio should still work. */
  private static final double LARGEST_DECIBELS = 999;

  private static final Pattern BEYOND_ASCII = Pattern.compile("[^\\x00-\\x7e]");

  private Json() {}

  /** Returns an object of the given keys and values, in that order. */
  static Map<String, Object> object(Object... keysAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      object.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return object;
  }

  static Map<String, Object> step(SessionStep step) {
    return object(
        "name",
        step.name(),
        "operator",
        step.operator(),
        "integer",
        step.isInteger(),
        "multiply_adds",
        step.multiplyAdds());
  }

  static double decibels(double value) {
    return Math.max(-LARGEST_DECIBELS, Math.min(value, LARGEST_DECIBELS));
  }

  /** Prints ASCII alone, which means the same in any encoding and is harmless on any terminal. */
  static void print(Terminal terminal, Map<String, Object> object) {
    JsonSerializer<Number> finite = (number, type, context) -> finite(number);
    String json =
        new GsonBuilder()
            .setPrettyPrinting()
            .serializeNulls()
            .disableHtmlEscaping()
            .registerTypeAdapter(Double.class, finite)
            .registerTypeAdapter(Float.class, finite)
            .create()
            .toJson(object);
    terminal.flush();
    terminal
        .out()
        .println(
            BEYOND_ASCII
                .matcher(json)
                .replaceAll(found -> Matcher.quoteReplacement(Text.escaped(found.group()))));
  }

  private static JsonElement finite(Number number) {
    return Double.isFinite(number.doubleValue()) ? new JsonPrimitive(number) : JsonNull.INSTANCE;
  }
}
