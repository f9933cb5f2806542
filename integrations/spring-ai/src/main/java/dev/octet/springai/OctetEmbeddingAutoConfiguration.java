package dev.octet.springai;

import java.io.IOException;
import org.springframework.ai.embedding.EmbeddingModel;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;

/** Provides the embedding model, unless the application has one or selects another provider. */
@AutoConfiguration
@ConditionalOnProperty(
    name = "spring.ai.model.embedding",
    havingValue = "octet",
    matchIfMissing = true)
@EnableConfigurationProperties(OctetEmbeddingProperties.class)
public final class OctetEmbeddingAutoConfiguration {
  @Bean
  @ConditionalOnMissingBean(EmbeddingModel.class)
  OctetEmbeddingModel octetEmbeddingModel(OctetEmbeddingProperties properties) throws IOException {
    return new OctetEmbeddingModel(properties.open(), properties.metadataMode());
  }
}
