package dev.octet.bench;

import dev.octet.Tensor;
import dev.octet.bench.Workload.Precision;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What every table is measured on, and where it goes. */
record Setting(
    Path folder, List<Workload> workloads, List<Precision> precisions, Race race, PrintWriter out) {
  /** The measurement of one file. */
  @FunctionalInterface
  interface Row {
    void measure(Workload workload, Precision precision, Path model, Map<String, Tensor> inputs);
  }

  void forEachFile(Row row) {
    for (Workload workload : workloads) {
      for (Precision precision : precisions) {
        row.measure(
            workload, precision, workload.model(folder, precision), workload.inputs(folder));
      }
    }
  }
}
