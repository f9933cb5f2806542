package dev.octet.internal.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the finished JAR from outside. */
class JarTest {
  private static final Path JAR = Path.of("target", "octet.jar").toAbsolutePath();
  private static final String SHADED = "dev/octet/internal/shaded/";

  @TempDir Path folder;

  private static List<String> files() throws IOException {
    try (ZipFile zip = new ZipFile(JAR.toFile())) {
      return zip.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName).toList();
    }
  }

  private static String text(String name) throws IOException {
    try (ZipFile zip = new ZipFile(JAR.toFile())) {
      return new String(
          zip.getInputStream(zip.getEntry(name)).readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  @Test
  void isSmallAndHoldsNothingNativeOrForeign() throws IOException {
    assertThat(Files.size(JAR)).isLessThanOrEqualTo(5_000_000);
    assertThat(files())
        .allMatch(name -> name.startsWith("dev/octet/") || name.startsWith("META-INF/"))
        .noneMatch(name -> name.matches(".*\\.(so|dll|dylib|jnilib)"));
  }

  @Test
  void hasANoticeForEveryLibrary() throws IOException {
    String notices = text("META-INF/THIRD-PARTY.txt");

    assertThat(
            files().stream()
                .filter(name -> name.startsWith(SHADED))
                .map(name -> name.substring(SHADED.length()).replaceFirst("/.*", ""))
                .distinct())
        .isNotEmpty()
        .allMatch(library -> notices.contains("\n" + library + ": "));
  }

  @Test
  void isANamedModuleThatRegistersNoServicesAndNeedsNothingElse() throws IOException {
    ModuleDescriptor module = ModuleFinder.of(JAR).find("dev.octet").orElseThrow().descriptor();

    assertThat(module.provides()).isEmpty();
    assertThat(text("META-INF/maven/dev.octet/octet/pom.xml"))
        .contains("<artifactId>octet</artifactId>")
        .doesNotContain("<parent>", "<dependency>");
  }

  @Test
  void theDemoRunsOnTheVectorKernelsWithNoFlagAndNoWarning()
      throws IOException, InterruptedException {
    Path log = folder.resolve("log.txt");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process demo =
        new ProcessBuilder(java, "-jar", JAR.toString(), "demo")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(demo.waitFor(5, TimeUnit.MINUTES)).isTrue();
    } finally {
      demo.destroyForcibly();
    }

    assertThat(log)
        .content()
        .contains("On the vector-")
        .containsPattern("accuracy +9\\d\\.\\d% +9\\d\\.\\d%")
        .doesNotContainIgnoringCase("warning");
    assertThat(demo.exitValue()).isZero();
  }
}
