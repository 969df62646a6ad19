package dev.tarn.format.maintenance.compact;

import dev.tarn.format.scan.ScanTask;
import java.util.List;

/**
 * The selection of {@code rewrite_data_files}: files of the wrong size or with many deletes,
 * provided that there are enough of them.
 *
 * @param deleteFiles how many delete files make a file worth rewriting by itself
 * @param deletedShare what share of deleted rows does
 */
public record Thresholds(
    long targetFileBytes,
    long minFileBytes,
    long maxFileBytes,
    int minInputFiles,
    int deleteFiles,
    double deletedShare)
    implements FileSelection {

  @Override
  public List<ScanTask> choose(List<ScanTask> files) {
    List<ScanTask> chosen =
        files.stream().filter(task -> hasWrongSize(task) || hasManyDeletes(task)).toList();
    long bytes = FileGroup.sizeBytes(chosen);
    boolean enough =
        chosen.size() > 1 && (chosen.size() >= minInputFiles || bytes > targetFileBytes);
    return enough || bytes > maxFileBytes || chosen.stream().anyMatch(this::hasManyDeletes)
        ? chosen
        : List.of();
  }

  private boolean hasWrongSize(ScanTask task) {
    return task.file().sizeBytes() < minFileBytes || task.file().sizeBytes() > maxFileBytes;
  }

  private boolean hasManyDeletes(ScanTask task) {
    long deleted = FileGroup.deletedRows(task);
    return task.deletes().size() >= deleteFiles
        || (deleted > 0 && deleted >= deletedShare * task.file().recordCount());
  }
}
