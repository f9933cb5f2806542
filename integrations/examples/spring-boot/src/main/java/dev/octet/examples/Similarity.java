package dev.octet.examples;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.springframework.ai.embedding.EmbeddingModel;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** Prints how similar each argument is to the first. No line of it names Octet. */
@SpringBootApplication(proxyBeanMethods = false)
public final class Similarity {
  public static void main(String[] args) {
    SpringApplication.run(Similarity.class, args).close();
  }

  @Bean
  ApplicationRunner compare(EmbeddingModel model) {
    return arguments -> {
      List<String> texts = arguments.getNonOptionArgs();
      List<float[]> vectors = model.embed(texts);
      for (int i = 1; i < texts.size(); i++) {
        System.out.printf(
            Locale.ROOT, "%.2f %s%n", dot(vectors.get(0), vectors.get(i)), texts.get(i));
      }
    };
  }

  /** The vectors have length 1, so this is their cosine. */
  private static double dot(float[] a, float[] b) {
    return IntStream.range(0, a.length).mapToDouble(i -> a[i] * b[i]).sum();
  }
}
