package dev.octet.internal.data;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/** Finds the samples that a labels file means by a name, with or without folders and extension. */
final class LabelNames {
  private final Map<String, List<Integer>> exact = new HashMap<>();
  private final Map<String, List<Integer>> shortened = new HashMap<>();

  LabelNames(List<String> names) {
    for (int i = 0; i < names.size(); i++) {
      String name = plain(names.get(i));
      String file = name.substring(name.lastIndexOf('/') + 1);
      add(exact, name, i);
      for (String alias : new HashSet<>(List.of(file, stem(name), stem(file)))) {
        add(shortened, alias, i);
      }
    }
    // A short name that two samples share means neither.
    shortened.values().removeIf(samples -> samples.size() > 1);
  }

  List<Integer> samplesCalled(String written) {
    String name = plain(written);
    List<Integer> samples = exact.getOrDefault(name, shortened.get(name));
    String path = name.replace('\\', '/');
    // The labels may give a path that starts above the folder of samples.
    for (int from = 0; samples == null && from >= 0; ) {
      samples = exact.get(path.substring(from));
      int slash = path.indexOf('/', from);
      from = slash < 0 ? -1 : slash + 1;
    }
    return samples == null ? List.of() : samples;
  }

  /** Removes what a spreadsheet or a file system may have changed on the way. */
  private static String plain(String name) {
    return LabelFile.trim(Normalizer.normalize(name, Normalizer.Form.NFKC).replace("\"", ""));
  }

  private static void add(Map<String, List<Integer>> index, String name, int sample) {
    index.computeIfAbsent(name, key -> new ArrayList<>()).add(sample);
  }

  private static String stem(String name) {
    return name.replaceFirst("\\.\\w{1,4}$", "");
  }
}
