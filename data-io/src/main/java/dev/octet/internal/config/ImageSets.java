package dev.octet.internal.config;

import dev.octet.Limits;
import dev.octet.OctetException;
import dev.octet.internal.data.TextFile;
import dev.octet.internal.file.FileErrors;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The two layouts of labelled images: a folder for each class, and a list of names with classes.
 */
public final class ImageSets {
  private static final Pattern LINE = Pattern.compile("(.+?)[\\s,;]+(\\d{1,9})");

  private ImageSets() {}

  /** A line of an image list. */
  public record Listed(Path file, int label) {}

  public static List<Listed> listed(Path folder, Path list, Limits limits) {
    List<Listed> images = new ArrayList<>();
    for (String line :
        TextFile.read(list, limits)
            .lines()
            .map(String::strip)
            .filter(text -> !text.isEmpty())
            .toList()) {
      Matcher parts = LINE.matcher(line);
      if (!parts.matches()) {
        throw new OctetException(
            list + ": expected an image's name and its class number, not '" + line + "'");
      }
      images.add(new Listed(folder.resolve(parts.group(1)), Integer.parseInt(parts.group(2))));
    }
    if (images.isEmpty()) {
      throw new OctetException(list + ": it names no images");
    }
    return images;
  }

  static boolean hasClassFolders(Path folder) {
    return Files.isDirectory(folder) && classes(folder).size() > 1;
  }

  /** Numbers the classes in the order of their names, as torchvision does. */
  public static int[] classNumbers(Path folder, List<String> samples) {
    List<String> classes = classes(folder);
    return samples.stream()
        .mapToInt(
            name -> {
              int number = classes.indexOf(name.replaceFirst("/.*", ""));
              if (number < 0) {
                throw new OctetException(folder + ": '" + name + "' is in no class's folder");
              }
              return number;
            })
        .toArray();
  }

  private static List<String> classes(Path folder) {
    return FileErrors.at(
        folder,
        () -> {
          try (Stream<Path> entries = Files.list(folder)) {
            return entries
                .filter(Files::isDirectory)
                .map(entry -> entry.getFileName().toString())
                .filter(name -> !name.matches("\\..*|__MACOSX"))
                .sorted()
                .toList();
          }
        });
  }
}
