package dev.octet.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;

class SimilarityTest {
  private static final Path JAR = Path.of("target", "similarity.jar");

  @Test
  void runsFromItsBootJar() throws Exception {
    Process application =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-modules=jdk.incubator.vector",
                "-jar",
                JAR.toString(),
                setting("model", "all-minilm-l6-v2.onnx"),
                setting("tokenizer", "all-minilm-l6-v2-tokenizer.json"),
                "A cat is asleep.",
                "A kitten is napping.",
                "Taxes went up.")
            .redirectErrorStream(true)
            .start();
    List<String> printed = application.inputReader().lines().toList();
    assertThat(application.waitFor()).as("%s", printed).isZero();
    assertThat(printed)
        .anyMatch(line -> line.matches("0\\.[6-9]\\d A kitten is napping\\."))
        .anyMatch(line -> line.matches("-?0\\.[01]\\d Taxes went up\\."))
        .noneMatch(line -> line.contains("portable"));
  }

  private static String setting(String name, String resource) {
    return "--spring.ai.embedding.octet." + name + "=" + ClassLoader.getSystemResource(resource);
  }

  @Test
  void holdsNoNativeLibrary() throws IOException {
    try (InputStream in = Files.newInputStream(JAR)) {
      assertThat(entries(in))
          .contains("dev/octet/Session.class")
          .noneMatch(name -> name.matches(".*\\.(so|dll|dylib|jnilib)(\\.\\d+)*"));
    }
  }

  /** Lists an archive and the JARs inside it. */
  private static List<String> entries(InputStream archive) throws IOException {
    List<String> names = new ArrayList<>();
    ZipInputStream zip = new ZipInputStream(archive);
    for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
      names.addAll(entry.getName().endsWith(".jar") ? entries(zip) : List.of(entry.getName()));
    }
    return names;
  }
}
