package dev.octet.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;

import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.model.output.Response;
import dev.langchain4j.model.output.TokenUsage;
import dev.langchain4j.rag.content.Content;
import dev.langchain4j.rag.content.aggregator.ReRankingContentAggregator;
import dev.langchain4j.rag.query.Query;
import dev.langchain4j.store.embedding.CosineSimilarity;
import dev.octet.DataType;
import dev.octet.Model;
import dev.octet.internal.Bridge;
import dev.octet.internal.ir.Constant;
import dev.octet.internal.ir.Graph;
import dev.octet.internal.ir.ModelDef;
import dev.octet.internal.ir.Node;
import dev.octet.internal.ir.ValueInfo;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import dev.octet.onnx.Onnx;
import dev.octet.text.CrossEncoder;
import dev.octet.text.TextEmbedder;
import dev.octet.text.TextOptions;
import dev.octet.text.Tokenizer;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OctetModelsTest {
  private static Tokenizer tokenizer() throws IOException {
    try (InputStream in =
        ClassLoader.getSystemResourceAsStream("all-minilm-l6-v2-tokenizer.json")) {
      return Tokenizer.read(in);
    }
  }

  private static List<TextSegment> segments(String... texts) {
    return Stream.of(texts).map(TextSegment::from).toList();
  }

  @Test
  void embedsInOrderAndCountsTokens() throws IOException {
    try (InputStream in = ClassLoader.getSystemResourceAsStream("all-minilm-l6-v2.onnx");
        OctetEmbeddingModel model =
            new OctetEmbeddingModel(
                TextEmbedder.open(Onnx.read(in), tokenizer(), TextOptions.defaults()))) {
      Response<List<Embedding>> response =
          model.embedAll(segments("the cat is asleep", "taxes rose", "a kitten is sleeping now"));
      List<Embedding> vectors = response.content();
      assertThat(model.dimension()).isEqualTo(384);
      assertThat(response.tokenUsage()).isEqualTo(new TokenUsage(11));
      assertThat(CosineSimilarity.between(vectors.get(0), vectors.get(2))).isGreaterThan(0.6);
      assertThat(CosineSimilarity.between(vectors.get(0), vectors.get(1))).isLessThan(0.2);
      assertThat(model.embed("the cat is asleep").content()).isEqualTo(vectors.get(0));
    }
  }

  @Test
  void reranksInLangChain4jsAggregator() throws IOException {
    CrossEncoder encoder = CrossEncoder.open(passageLength(), tokenizer(), TextOptions.defaults());
    try (OctetScoringModel model = new OctetScoringModel(encoder)) {
      List<TextSegment> passages = segments("one two", "one two three four", "one");
      assertThat(model.scoreAll(passages, "which one").content()).containsExactly(3.0, 5.0, 2.0);
      List<Content> contents = passages.stream().map(Content::from).toList();
      assertThat(
              new ReRankingContentAggregator(model)
                  .aggregate(Map.of(Query.from("which one"), List.of(contents))))
          .extracting(content -> content.textSegment().text())
          .containsExactly("one two three four", "one two", "one");
    }
  }

  /** Returns a model that scores a pair by the tokens of its second text and its separator. */
  private static Model passageLength() {
    Graph graph =
        Graph.of(
            Stream.of("input_ids", "token_type_ids")
                .map(name -> ValueInfo.of(name, DataType.INT64, Shape.ofRank(2)))
                .toList(),
            List.of(ValueInfo.of("logits", DataType.INT64, Shape.ofRank(2))),
            Map.of("axes", Constant.of(NdArray.vector(1))),
            List.of(Node.of("ReduceSum", "logits", "token_type_ids", "axes")));
    return Bridge.model(ModelDef.of(graph, 21));
  }
}
