package dev.tarn.spark.read;

import dev.tarn.format.scan.ScanTask;
import java.util.List;

/** Any tasks, to be read one after another. */
public record TaskGroup(List<ScanTask> tasks) implements TaskPartition {
  public TaskGroup {
    tasks = List.copyOf(tasks);
  }
}
