package dev.octet.internal.config;

import dev.octet.OctetException;
import dev.octet.internal.file.FileErrors;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/**
 * One value of a YAML file, as the text that was typed. It knows its place, for messages, and
 * whether anyone has asked for it, so that no key is passed over in silence.
 */
public final class Setting {
  private final Path file;
  private final String path;
  private final int line;
  private final Node node;
  private @Nullable Map<String, Setting> entries;
  private boolean used;

  private Setting(Path file, String path, Node place, Node node) {
    this.file = file;
    this.path = path;
    this.line = place.getStartMark().map(mark -> mark.getLine() + 1).orElse(1);
    this.node = node;
  }

  /** Reads a file that holds keys and values. */
  public static Setting read(Path file) {
    Node root =
        FileErrors.at(
            file,
            () -> {
              FileErrors.requireFile(file);
              try (InputStream in = Files.newInputStream(file)) {
                return compose(in);
              }
            });
    return new Setting(file, "", root, root);
  }

  private static Node compose(InputStream in) {
    try {
      return new Compose(LoadSettings.builder().setSchema(new CoreSchema()).build())
          .composeInputStream(in)
          .orElseThrow(() -> new OctetException("there are no settings in it"));
    } catch (MarkedYamlEngineException e) {
      boolean hardSpace =
          e.getProblemMark().stream()
              .flatMapToInt(mark -> Arrays.stream(mark.getBuffer()))
              .anyMatch(character -> character == '\u00a0');
      String place =
          e.getProblemMark().map(mark -> "line " + (mark.getLine() + 1) + ": ").orElse("");
      throw new OctetException(
          place
              + "not valid YAML: "
              + (e.getContext() == null ? "" : e.getContext() + ", ")
              + e.getProblem()
              + (hardSpace ? "; the file has a no-break space, which must be a plain one" : ""),
          e);
    } catch (YamlEngineException e) {
      boolean encoding = e.getCause() instanceof CharacterCodingException;
      throw new OctetException(
          encoding
              ? "the text is not UTF-8; save it as UTF-8"
              : "not valid YAML: " + e.getMessage(),
          e);
    } catch (StackOverflowError e) {
      throw new OctetException("the YAML is nested too deeply", e);
    }
  }

  public boolean isMapping() {
    return node instanceof MappingNode;
  }

  private boolean isNull() {
    return node.getTag().equals(Tag.NULL);
  }

  /** Returns the entries of a mapping in the file's order, without marking them as used. */
  public Map<String, Setting> entries() {
    if (entries == null) {
      if (!isMapping() && !isNull()) {
        throw wrong("expected lines of the form 'key: value'");
      }
      entries = new LinkedHashMap<>();
      for (NodeTuple tuple :
          node instanceof MappingNode mapping ? mapping.getValue() : List.<NodeTuple>of()) {
        if (!(tuple.getKeyNode() instanceof ScalarNode key)) {
          throw wrong("a key must be a name");
        }
        Setting entry =
            new Setting(
                file,
                path.isEmpty() ? key.getValue() : path + "." + key.getValue(),
                key,
                tuple.getValueNode());
        if (entries.put(key.getValue(), entry) != null) {
          throw entry.wrong("this key is given twice");
        }
      }
    }
    return entries;
  }

  /** Follows keys downwards, marking them as used. A key with no value counts as absent. */
  public Optional<Setting> find(String... keys) {
    Setting found = this;
    for (String key : keys) {
      found = found.entries().get(key);
      if (found == null) {
        return Optional.empty();
      }
      found.used = true;
    }
    return found.isNull() ? Optional.empty() : Optional.of(found);
  }

  /** Marks this key as dealt with. */
  public Setting use() {
    used = true;
    return this;
  }

  /** Returns the keys below this one that nobody asked for. */
  public List<Setting> unused() {
    List<Setting> unused = new ArrayList<>();
    if (entries != null) {
      entries
          .values()
          .forEach(entry -> unused.addAll(entry.used ? entry.unused() : List.of(entry)));
    }
    return unused;
  }

  public String text() {
    if (!(node instanceof ScalarNode scalar) || isNull()) {
      throw wrong(isNull() ? "it has no value" : "expected a single value");
    }
    return scalar.getValue();
  }

  /** Returns the text, with YAML 1.1's words for true and false spelled so. */
  public String optionText() {
    return switch (text().toLowerCase(Locale.ROOT)) {
      case "yes", "on", "true" -> "true";
      case "no", "off", "false" -> "false";
      default -> text();
    };
  }

  public boolean flag() {
    if (!Set.of("true", "false").contains(optionText())) {
      throw wrong("expected true or false, not '" + text() + "'");
    }
    return Boolean.parseBoolean(optionText());
  }

  /** Returns the items of a list; a single value is a list of one. */
  public List<Setting> items() {
    if (node instanceof SequenceNode sequence) {
      return sequence.getValue().stream().map(item -> new Setting(file, path, item, item)).toList();
    }
    return List.of(this);
  }

  /** Returns the items of a list, or the parts of a value between commas. */
  public List<String> words() {
    return items().stream()
        .flatMap(item -> Stream.of(item.text().split(",", -1)))
        .map(String::strip)
        .toList();
  }

  public double[] numbers() {
    try {
      return words().stream().mapToDouble(word -> new BigDecimal(word).doubleValue()).toArray();
    } catch (NumberFormatException e) {
      throw wrong("expected numbers, not " + words());
    }
  }

  /** Returns whole numbers above zero. */
  public int[] counts() {
    double[] numbers = numbers();
    if (numbers.length == 0
        || Arrays.stream(numbers).anyMatch(number -> number < 1 || number != (int) number)) {
      throw wrong("expected a whole number above 0, not " + words());
    }
    return Arrays.stream(numbers).mapToInt(number -> (int) number).toArray();
  }

  /** Returns the YAML file that this is in. */
  public Path file() {
    return file;
  }

  /** Does something with the value, blaming this place if it is refused. */
  public <T> T apply(Function<Setting, T> use) {
    try {
      return use.apply(this);
    } catch (InvalidPathException e) {
      throw wrong("not a path: " + e.getReason());
    } catch (OctetException e) {
      throw String.valueOf(e.getMessage()).startsWith(file + ": line") ? e : e.at(toString());
    }
  }

  public OctetException wrong(String problem) {
    return new OctetException(this + ": " + problem);
  }

  /** Returns the file, the line and the keys that lead here. */
  @Override
  public String toString() {
    return file + ": line " + line + (path.isEmpty() ? "" : ": " + path);
  }
}
