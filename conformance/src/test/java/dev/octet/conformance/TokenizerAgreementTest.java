package dev.octet.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.octet.OctetException;
import dev.octet.text.Encoding;
import dev.octet.text.Tokenizer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the tokenizer to what {@code reference/token_ids.py} recorded from Hugging Face's. */
class TokenizerAgreementTest {
  /** Either changes to the file, or a case; a case without ids is one that must be refused. */
  private record Line(
      @Nullable JsonObject changes,
      String[] texts,
      int @Nullable [] ids,
      int[] types,
      int[] mask) {}

  @ParameterizedTest
  @ValueSource(strings = {"minilm", "bert-multilingual"})
  void givesHuggingFacesIds(String model) throws IOException {
    List<String> lines = Files.readAllLines(Fixtures.model(model + "/token-ids.jsonl"));
    Path file = Fixtures.model(model + "/tokenizer.json");
    JsonObject original = JsonParser.parseString(Files.readString(file)).getAsJsonObject();
    Tokenizer tokenizer = Tokenizer.read(file);
    Gson gson = new Gson();
    List<Integer> differing = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      Line line = gson.fromJson(lines.get(i), Line.class);
      if (line.changes() != null) {
        tokenizer = changed(original, line.changes());
      } else if (!agrees(tokenizer, line)) {
        differing.add(i + 1);
      }
    }
    assertThat(lines).hasSizeGreaterThan(20_000);
    assertThat(differing).as("lines of token-ids.jsonl that differ").isEmpty();
  }

  private static Tokenizer changed(JsonObject original, JsonObject changes) {
    JsonObject json = new JsonObject();
    json.asMap().putAll(original.asMap());
    json.asMap().putAll(changes.asMap());
    return Tokenizer.read(
        new ByteArrayInputStream(json.toString().getBytes(StandardCharsets.UTF_8)));
  }

  private static boolean agrees(Tokenizer tokenizer, Line line) {
    String[] texts = line.texts();
    try {
      Encoding found =
          texts.length == 1 ? tokenizer.encode(texts[0]) : tokenizer.encode(texts[0], texts[1]);
      return Arrays.equals(found.ids(), line.ids())
          && Arrays.equals(found.typeIds(), line.types())
          && Arrays.equals(found.attentionMask(), line.mask());
    } catch (OctetException refused) {
      return line.ids() == null;
    }
  }
}
