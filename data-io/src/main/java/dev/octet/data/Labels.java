package dev.octet.data;

import dev.octet.internal.data.LabelFile;
import java.nio.file.Path;
import java.util.Arrays;

/** Reads the class index of each sample. */
public final class Labels {
  private Labels() {}

  /**
   * Returns one label for each of {@link Samples#names}. The file is an array of integers, or text
   * with a line for each sample: its label alone, or its name and then its label.
   */
  public static int[] read(Path file, Samples samples) {
    int[] all = LabelFile.read(file, samples.feeds(), samples.limits());
    return Arrays.copyOf(all, samples.names().size());
  }
}
