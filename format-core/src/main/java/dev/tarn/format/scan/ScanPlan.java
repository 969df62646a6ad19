package dev.tarn.format.scan;

import dev.tarn.format.manifest.ContentFile;
import java.util.List;

/**
 * The files that a scan has to read, and how much it got to skip.
 *
 * @param tasks one for each whole file, in the order of the manifests; see {@link TaskPacker}
 * @param estimatedRows a guess at how many rows pass the filter, before deletes
 */
public record ScanPlan(
    List<ScanTask> tasks,
    long estimatedRows,
    int manifestsRead,
    int manifestsSkipped,
    long filesSkipped) {

  /** The plan with other tasks for the same files, or for some of them. */
  public ScanPlan withTasks(List<ScanTask> kept) {
    long skipped = filesSkipped + tasks.size() - kept.size();
    return new ScanPlan(kept, estimatedRows, manifestsRead, manifestsSkipped, skipped);
  }

  /** How many rows the files hold, before deletes and the residual filter. */
  public long recordCount() {
    return tasks.stream().mapToLong(task -> task.file().recordCount()).sum();
  }

  public long sizeBytes() {
    return tasks.stream().mapToLong(ScanTask::length).sum();
  }

  /** How many distinct delete files and vectors apply. */
  public long deleteFileCount() {
    return tasks.stream()
        .flatMap(task -> task.deletes().stream())
        .map(ContentFile::key)
        .distinct()
        .count();
  }
}
