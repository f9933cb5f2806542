package dev.octet.conformance;

import static dev.octet.DataType.FLOAT32;
import static dev.octet.DataType.UINT8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.octet.Tensor;
import dev.octet.internal.Bridge;
import dev.octet.internal.cli.Main;
import dev.octet.internal.conformance.compare.Deviation;
import dev.octet.internal.conformance.compare.Grade;
import dev.octet.internal.conformance.compare.Trial;
import dev.octet.internal.conformance.generate.Family;
import dev.octet.internal.conformance.generate.Generated;
import dev.octet.internal.ir.Domains;
import dev.octet.internal.ir.Node;
import dev.octet.internal.tensor.NdArray;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What happens when the engines do differ. A departure supplies a real difference. */
class FailuresTest {
  @TempDir Path folder;

  /** Agrees up to its third node, whose result overflows in ONNX Runtime. */
  static Case departing() {
    return Models.of(
        Models.filled(FLOAT32, 200, 32),
        Map.of(
            "s",
            NdArray.scalar(FLOAT32, 1),
            "z",
            NdArray.scalar(UINT8, 0),
            "tiny",
            NdArray.scalar(FLOAT32, 1e-12)),
        FLOAT32,
        Node.of("Abs", "a", "x"),
        Node.of("QuantizeLinear", "q", "a", "s", "z"),
        Node.of("QLinearMul", "m", "q", "s", "z", "q", "s", "z", "tiny", "z")
            .withDomain(Domains.MICROSOFT)
            .withName("culprit"),
        Node.of("DequantizeLinear", "d", "m", "s", "z"),
        Node.of("Neg", "n", "d"),
        Node.of("Tanh", "y", "n"));
  }

  @ParameterizedTest
  @EnumSource
  void theFirstNodeThatDiffersIsNamed(Profile profile) {
    Difference difference = Conformance.firstDifference(departing(), profile).orElseThrow();

    assertThat(difference.nodeName()).isEqualTo("culprit");
    assertThat(difference.operator()).isEqualTo("QLinearMul");
    assertThat(difference.toString()).contains("32 of 32 values of 'm' differ", "255 instead of 0");
  }

  @Test
  void anAssertionFailsWithTheNodeAndACommandThatReplaysIt() {
    assertThatThrownBy(() -> Conformance.assertSameBits(departing()))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("'culprit'", "octet check --exact");
  }

  @Test
  void aSavedCaseReplaysAsItRan() {
    Case agreeing = Family.named("QLinearConv").generate(1).value();

    assertThat(replay(Trial.run(departing(), Profile.LITERAL))).isEqualTo(1);
    assertThat(replay(Trial.run(agreeing, Profile.FUSED))).isZero();
  }

  private int replay(Trial trial) {
    String command = trial.save(folder).replace(folder.toString(), "").replace("octet ", "");
    String[] arguments =
        Stream.concat(Stream.of(command.strip().split(" ")), Stream.of(folder.toString()))
            .toArray(String[]::new);
    PrintWriter discarded = new PrintWriter(new StringWriter());
    return Main.run(discarded, discarded, arguments);
  }

  @Test
  void aGraphShrinksToTheLayerThatFails() {
    Predicate<Case> fails = sample -> operators(sample).contains("MaxPool");
    Generated large =
        LongStream.range(0, 1000)
            .mapToObj(Family.named("float-graph")::generate)
            .filter(
                generated ->
                    fails.test(generated.value()) && operators(generated.value()).size() > 12)
            .findFirst()
            .orElseThrow();

    Case small = large.smallest(fails);

    assertThat(operators(small)).containsExactly("MaxPool");
    assertThat(small.inputs().values()).allMatch(input -> input.size() == 1);
  }

  private static List<String> operators(Case sample) {
    return Bridge.definition(sample.model()).graph().nodes().stream().map(Node::type).toList();
  }

  @Test
  void oneBitIsADifferenceButAnotherNanIsNot() {
    assertThat(deviation(1f, Math.nextUp(1f)).ulps()).isEqualTo(1);
    assertThat(Grade.EXACT.allows(deviation(1f, Math.nextUp(1f)))).isFalse();
    assertThat(Grade.EXACT.allows(deviation(0f, -0f))).isFalse();
    assertThat(Grade.EXACT.allows(deviation(Float.NaN, Float.intBitsToFloat(0xFFC00001)))).isTrue();
    assertThat(Grade.values()).noneMatch(grade -> grade.allows(deviation(1f, Float.NaN)));
  }

  private static Deviation deviation(float expected, float actual) {
    return Deviation.between(
        Map.of("y", Tensor.ofFloats(new float[] {expected})),
        Map.of("y", Tensor.ofFloats(new float[] {actual})));
  }
}
