package dev.octet.conformance.fuzz;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Temporary files for the fuzz targets, which run outside JUnit. They go when the JVM ends. */
final class Scratch {
  private static final Path SHARED = folder();

  private Scratch() {}

  static Path folder() {
    try {
      Path folder = Files.createTempDirectory("octet-fuzz");
      folder.toFile().deleteOnExit();
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Path file(String name, byte[] content) {
    Path file = SHARED.resolve(name);
    file.toFile().deleteOnExit();
    try {
      // Some file systems flush a file that is truncated and rewritten, which is slow.
      Files.deleteIfExists(file);
      return Files.write(file, content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
