package dev.octet.springai;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.ai.document.Document;
import org.springframework.ai.embedding.Embedding;
import org.springframework.ai.embedding.EmbeddingModel;
import org.springframework.ai.embedding.EmbeddingOptions;
import org.springframework.ai.embedding.EmbeddingRequest;
import org.springframework.ai.embedding.EmbeddingResponse;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class OctetEmbeddingAutoConfigurationTest {
  private final ApplicationContextRunner runner =
      new ApplicationContextRunner()
          .withConfiguration(AutoConfigurations.of(OctetEmbeddingAutoConfiguration.class));

  @Test
  void opensAModelOnTheClassPathWithItsSettings() {
    runner
        .withPropertyValues(
            "spring.ai.embedding.octet.model=classpath:all-minilm-l6-v2.onnx",
            "spring.ai.embedding.octet.tokenizer=classpath:all-minilm-l6-v2-tokenizer.json",
            "spring.ai.embedding.octet.max-length=4",
            "spring.ai.embedding.octet.long-texts=truncate")
        .run(context -> check(context.getBean(EmbeddingModel.class)));
  }

  private static void check(EmbeddingModel model) {
    EmbeddingResponse response = model.embedForResponse(List.of("red cat sleeps", "tax"));
    assertThat(response.getResults()).extracting(Embedding::getIndex).containsExactly(0, 1);
    assertThat(response.getMetadata().getUsage().getPromptTokens()).isEqualTo(4);
    assertThat(response.getResult().getOutput())
        .hasSize(384)
        .isEqualTo(model.embed(new Document("red cat", Map.of("source", "left out"))))
        .isNotEqualTo(model.embed("tax"));
    EmbeddingOptions shorter = EmbeddingOptions.builder().dimensions(8).build();
    assertThatThrownBy(() -> model.call(new EmbeddingRequest(List.of("a"), shorter)))
        .hasMessageContaining("the model gives 384");
  }

  @Test
  void saysWhatToSet() {
    runner.run(
        context ->
            assertThat(context)
                .getFailure()
                .hasMessageContaining("spring.ai.embedding.octet.folder"));
  }

  @Test
  void givesWayToAnotherProvider() {
    runner
        .withPropertyValues("spring.ai.model.embedding=other")
        .run(context -> assertThat(context).doesNotHaveBean(EmbeddingModel.class));
  }
}
