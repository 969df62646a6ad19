package dev.tarn.format.scan;

import dev.tarn.format.manifest.ContentFile;
import java.util.List;

/**
 * The files that a scan has to read, and how much it got to skip.
 *
 * @param tasks one for each whole file, in the order of the manifests; see {@link TaskPacker}
 * @param recordCount how many rows the files hold, before deletes and the residual filter
 * @param estimatedRows a guess at how many rows pass the filter, before deletes
 */
public record ScanPlan(
    List<ScanTask> tasks,
    long recordCount,
    long sizeBytes,
    long estimatedRows,
    int manifestsRead,
    int manifestsSkipped,
    long filesSkipped) {

  ScanPlan(
      List<ScanTask> tasks,
      long estimatedRows,
      int manifestsRead,
      int manifestsSkipped,
      long filesSkipped) {
    this(
        tasks,
        tasks.stream().mapToLong(task -> task.file().recordCount()).sum(),
        tasks.stream().mapToLong(ScanTask::length).sum(),
        estimatedRows,
        manifestsRead,
        manifestsSkipped,
        filesSkipped);
  }

  /** The plan with other tasks for the same files, or for some of them. */
  public ScanPlan withTasks(List<ScanTask> kept) {
    long skipped = filesSkipped + tasks.size() - kept.size();
    return new ScanPlan(kept, estimatedRows, manifestsRead, manifestsSkipped, skipped);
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
