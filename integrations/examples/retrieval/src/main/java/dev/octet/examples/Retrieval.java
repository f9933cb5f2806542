package dev.octet.examples;

import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.model.embedding.EmbeddingModel;
import dev.langchain4j.rag.content.retriever.ContentRetriever;
import dev.langchain4j.rag.content.retriever.EmbeddingStoreContentRetriever;
import dev.langchain4j.rag.query.Query;
import dev.langchain4j.store.embedding.inmemory.InMemoryEmbeddingStore;
import dev.octet.langchain4j.OctetEmbeddingModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Prints the three lines of a file that best answer each question. */
public final class Retrieval {
  private Retrieval() {}

  public static void main(String[] args) throws IOException {
    if (args.length < 3) {
      System.err.println("usage: Retrieval MODEL_FOLDER PASSAGES.txt QUESTION...");
      System.exit(2);
    }
    List<String> passages = Files.readAllLines(Path.of(args[1]));
    List<String> questions = List.of(args).subList(2, args.length);
    try (OctetEmbeddingModel model = new OctetEmbeddingModel(Path.of(args[0]))) {
      answer(model, passages, questions).forEach(System.out::println);
    }
  }

  static List<String> answer(EmbeddingModel model, List<String> passages, List<String> questions) {
    List<TextSegment> segments =
        passages.stream().filter(line -> !line.isBlank()).map(TextSegment::from).toList();
    InMemoryEmbeddingStore<TextSegment> store = new InMemoryEmbeddingStore<>();
    store.addAll(model.embedAll(segments).content(), segments);
    ContentRetriever retriever = new EmbeddingStoreContentRetriever(store, model, 3);
    List<String> lines = new ArrayList<>();
    for (String question : questions) {
      lines.add(question);
      retriever
          .retrieve(Query.from(question))
          .forEach(hit -> lines.add("  " + hit.textSegment().text()));
    }
    return lines;
  }
}
