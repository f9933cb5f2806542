package dev.octet.conformance.fuzz;

import dev.octet.conformance.Case;
import dev.octet.conformance.Generators;
import dev.octet.onnx.Onnx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.statistics.Statistics;

/**
 * A damaged model or data file is used or refused, and nothing else. Each property also requires
 * both outcomes to occur, so that it cannot pass by never getting past the first check.
 */
class MutationProperties {
  private static final String SEED = "20260101";

  @Provide
  Arbitrary<Case> models() {
    return Arbitraries.oneOf(Generators.operators(), Generators.graphs());
  }

  @Provide
  Arbitrary<byte[]> dataFiles() throws IOException {
    return Arbitraries.of(Seeds.data(Files.createDirectories(Path.of("target", "fuzz-seeds"))));
  }

  @Property(tries = 150, seed = SEED, shrinking = ShrinkingMode.OFF)
  void anEditedModelRunsOrIsRefused(
      @ForAll("models") Case valid,
      @ForAll @IntRange(min = 1, max = 3) int edits,
      @ForAll long seed,
      @ForAll byte choices) {
    expectBothOutcomes(
        () -> ModelTarget.exercise(Edits.apply(valid.model(), edits, new Random(seed)), choices));
  }

  @Property(tries = 150, seed = SEED, shrinking = ShrinkingMode.OFF)
  void aModelWithChangedBytesRunsOrIsRefused(@ForAll("models") Case valid, @ForAll long seed) {
    byte[] bytes = damaged(ModelTarget.bytes(valid.model()), new Random(seed));
    expectBothOutcomes(() -> ModelTarget.exercise(Onnx.read(bytes, Outcome.TIGHT), 0));
  }

  @Property(tries = 300, seed = SEED, shrinking = ShrinkingMode.OFF)
  void aDataFileWithChangedBytesIsReadOrRefused(
      @ForAll("dataFiles") byte[] valid, @ForAll long seed) {
    String extension = DataTarget.EXTENSIONS.get(valid[0]);
    byte[] bytes = damaged(Arrays.copyOfRange(valid, 1, valid.length), new Random(seed));
    Path file = Scratch.file("damaged." + extension, bytes);
    expectBothOutcomes(() -> DataTarget.read(file, extension));
  }

  private static void expectBothOutcomes(Runnable work) {
    Statistics.collect(Outcome.completes(work));
    Statistics.coverage(
        outcomes -> {
          outcomes.check(true).percentage(share -> share > 5);
          outcomes.check(false).percentage(share -> share > 5);
        });
  }

  private static byte[] damaged(byte[] bytes, Random random) {
    if (random.nextInt(8) == 0) {
      return Arrays.copyOf(bytes, random.nextInt(bytes.length));
    }
    for (int left = random.nextInt(3); left >= 0; left--) {
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
    }
    return bytes;
  }
}
