package dev.octet.build;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Merges the lambdas of a JAR in place. */
public final class MergeLambdas {
  private static final String CLASS = ".class";

  private MergeLambdas() {}

  /** Takes the JAR, and a regular expression for the names of the classes to change. */
  public static void main(String[] arguments) throws IOException {
    Path jar = Path.of(arguments[0]);
    Map<String, byte[]> entries = new LinkedHashMap<>();
    LocalDateTime time;
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      // The build gives every entry one time, so that the same sources make the same bytes.
      time = zip.entries().nextElement().getTimeLocal();
      for (ZipEntry entry : Collections.list(zip.entries())) {
        entries.put(entry.getName(), zip.getInputStream(entry).readAllBytes());
      }
    }
    Map<String, byte[]> classes = new TreeMap<>();
    entries.forEach(
        (name, bytes) -> {
          if (name.endsWith(CLASS) && name.matches(arguments[1])) {
            classes.put(name.substring(0, name.length() - CLASS.length()), bytes);
          }
        });
    LambdaMerger.merge(classes).forEach((name, bytes) -> entries.put(name + CLASS, bytes));

    Path merged = jar.resolveSibling(jar.getFileName() + ".merged");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(merged))) {
      for (Map.Entry<String, byte[]> file : entries.entrySet()) {
        ZipEntry entry = new ZipEntry(file.getKey());
        entry.setTimeLocal(time);
        out.putNextEntry(entry);
        out.write(file.getValue());
      }
    }
    Files.move(merged, jar, StandardCopyOption.REPLACE_EXISTING);
  }
}
