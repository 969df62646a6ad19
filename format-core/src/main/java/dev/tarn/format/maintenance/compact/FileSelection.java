package dev.tarn.format.maintenance.compact;

import dev.tarn.format.scan.ScanTask;
import java.util.List;

/** Decides which files are worth rewriting. */
@FunctionalInterface
public interface FileSelection {
  /** Chooses among the files of one partition, or among all those of other partition specs. */
  List<ScanTask> choose(List<ScanTask> files);
}
