package dev.octet.internal.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.octet.OctetException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicFileTest {
  private static final AtomicFile.Content DISK_FULL =
      out -> {
        out.write(new byte[100_000]);
        throw new IOException("No space left on device");
      };

  @TempDir Path folder;

  @Test
  void theEarlierFileStaysUntilTheNewOneIsWhole() throws IOException {
    Path file = Files.writeString(folder.resolve("out"), "old");
    AtomicFile.write(
        file,
        out -> {
          out.write('n');
          out.close();
          assertThat(file).hasContent("old");
        });
    assertThat(file).hasContent("n");
  }

  @Test
  void aFullDiskLeavesTheEarlierFilesAndNoDraft() throws IOException {
    Path file = Files.writeString(folder.resolve("a"), "old");
    assertThatThrownBy(() -> AtomicFile.write(file, DISK_FULL))
        .hasMessage(file + ": No space left on device");
    Map<String, AtomicFile.Content> both =
        new TreeMap<>(Map.of("a", out -> out.write(1), "b", DISK_FULL));
    assertThatThrownBy(() -> AtomicFile.writeAll(folder, both)).isInstanceOf(OctetException.class);
    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("a");
  }

  @Test
  void keepsPermissionsAndWritesThroughALink() throws IOException {
    assumeTrue(
        folder.getFileSystem().supportedFileAttributeViews().contains("posix"), "needs POSIX");
    Path file = Files.writeString(folder.resolve("out"), "old");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
    AtomicFile.writeText(Files.createSymbolicLink(folder.resolve("link"), file), "new");
    assertThat(file).hasContent("new");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-r-----");
  }

  @Test
  void knowsAnInputUnderAnotherName() throws IOException {
    Path input = Files.writeString(folder.resolve("in"), "x");
    Path alias = Files.createLink(folder.resolve("alias"), input);
    AtomicFile.refuseToOverwrite(Files.writeString(folder.resolve("other"), "x"), List.of(input));
    assertThatThrownBy(() -> AtomicFile.refuseToOverwrite(alias, List.of(input)))
        .hasMessageContaining("overwrite the input");
  }
}
