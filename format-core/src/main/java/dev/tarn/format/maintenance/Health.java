package dev.tarn.format.maintenance;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.expression.Constant;
import dev.tarn.format.maintenance.cleanup.HistorySize;
import dev.tarn.format.maintenance.compact.AutoOptimize;
import dev.tarn.format.maintenance.compact.Compaction;
import dev.tarn.format.maintenance.compact.FileGroup;
import dev.tarn.format.maintenance.compact.Layout;
import dev.tarn.format.maintenance.compact.ManifestTidying;
import dev.tarn.format.maintenance.compact.Needs;
import dev.tarn.format.metadata.SnapshotRef;
import dev.tarn.format.scan.ScanTask;
import dev.tarn.format.settings.MaintenanceProperties;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What maintenance would do for a table, judged from its metadata alone. */
public final class Health {
  private final Table table;
  private final String sqlName;
  private final Needs needs;
  private final Collection<List<ScanTask>> partitions;
  private final List<ScanTask> files;

  /**
   * One measure, of which 0 is best.
   *
   * @param remedy the statement that would lower it, if any would
   */
  public record Finding(String check, double value, String detail, @Nullable String remedy) {}

  private Health(Table table, String sqlName) {
    this.table = table;
    this.sqlName = sqlName;
    this.needs = new Needs(table.metadata(), Layout.of(table.metadata()));
    this.partitions =
        new Compaction(table, SnapshotRef.MAIN, Constant.TRUE, needs.layout()).filesByPartition();
    this.files = partitions.stream().flatMap(List::stream).toList();
  }

  /** Examines a table, which remedies call {@code sqlName}. */
  public static List<Finding> of(Table table, String sqlName) {
    Health health = new Health(table, sqlName);
    return List.of(
        health.smallFiles(),
        health.deletedShare(),
        health.unclusteredShare(),
        health.oldPartitioning(),
        health.manifests(),
        health.history(),
        health.autoOptimize());
  }

  private Finding smallFiles() {
    int count = partitions.stream().mapToInt(each -> needs.smallToMerge(each, 0).size()).sum();
    return optimize(
        "small_files", count, count > 0, "%d of %d files are worth merging", count, files.size());
  }

  private Finding deletedShare() {
    long rows = files.stream().mapToLong(task -> task.file().recordCount()).sum();
    long deleted = files.stream().mapToLong(FileGroup::deletedRows).sum();
    long affected = files.stream().filter(task -> !task.deletes().isEmpty()).count();
    return optimize(
        "deleted_share",
        share(deleted, rows),
        affected > 0,
        "%d of %d stored rows are known to be deleted; deletes apply to %d of the files",
        deleted,
        rows,
        affected);
  }

  private Finding unclusteredShare() {
    long bytes = 0;
    for (List<ScanTask> partition : partitions) {
      Set<String> paths = needs.unclustered(partition);
      bytes +=
          FileGroup.sizeBytes(
              partition.stream().filter(task -> paths.contains(task.file().path())).toList());
    }
    long total = FileGroup.sizeBytes(files);
    return needs.layout().clustering().isNone()
        ? new Finding("unclustered_share", 0, "the table has no sort order", null)
        : optimize(
            "unclustered_share",
            share(bytes, total),
            bytes > 0,
            "%d of %d bytes are not clustered by the sort order",
            bytes,
            total);
  }

  private Finding oldPartitioning() {
    long count = files.stream().filter(t -> t.file().specId() != needs.layout().specId()).count();
    return optimize(
        "old_partitioning_files",
        (double) count,
        count > 0,
        "%d of %d files are partitioned as the table no longer is",
        count,
        files.size());
  }

  private Finding manifests() {
    int count = ManifestTidying.ifScattered(SnapshotRef.MAIN).manifestsToRewrite(table);
    return optimize(
        "untidy_manifests", count, count > 0, "%d manifests are worth regrouping", count);
  }

  private Finding history() {
    long bytes = HistorySize.bytes(table);
    return new Finding(
        "history_bytes",
        (double) bytes,
        "%d bytes are kept only for time travel, in a history of %d snapshots"
            .formatted(bytes, table.metadata().snapshots().size()),
        bytes > 0 ? "VACUUM " + sqlName : null);
  }

  private Finding autoOptimize() {
    String check = "auto_optimize_off";
    if (!MaintenanceProperties.AUTO_OPTIMIZE.from(table.metadata().properties())) {
      return new Finding(
          check,
          1,
          "writes do not compact the table",
          "ALTER TABLE %s SET TBLPROPERTIES ('%s' = 'true')"
              .formatted(sqlName, MaintenanceProperties.AUTO_OPTIMIZE.name()));
    }
    return AutoOptimize.isPaused(table.metadata())
        ? new Finding(check, 1, "paused, because another engine has written lately", null)
        : new Finding(check, 0, "writes compact the table as it needs", null);
  }

  @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are no dependency of ours.
  private Finding optimize(
      String check, double value, boolean wouldHelp, String detail, Object... numbers) {
    return new Finding(
        check, value, detail.formatted(numbers), wouldHelp ? "OPTIMIZE " + sqlName : null);
  }

  private static double share(long part, long whole) {
    return whole == 0 ? 0 : (double) part / whole;
  }
}
