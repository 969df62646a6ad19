package dev.tarn.format.maintenance.compact;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.commit.Committed;
import dev.tarn.format.commit.Partitions;
import dev.tarn.format.commit.SnapshotSummary;
import dev.tarn.format.commit.WriteMarkers;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.ManifestContents;
import dev.tarn.format.manifest.ManifestEntry;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.Manifests;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.scan.ScanTask;
import dev.tarn.format.settings.MaintenanceProperties;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Decides whether a bounded compaction follows a commit, and of which files. */
public final class AutoOptimize implements FileSelection {
  public static final int SMALL_FILES = 64;
  private static final long DELETED_ROWS = 100_000;
  private static final double DELETED_SHARE = 0.3;

  /** A writer waits for this, so one run takes no more, unless a single file is larger. */
  private static final long MAX_BYTES = 256 << 20;

  private static final int MAX_FILES = 2000;
  private static final Duration PAUSE_AFTER_OTHER_ENGINE = Duration.ofHours(24);

  /** Looking through more files than this would show in the time of a small commit. */
  private static final int FILES_CHEAP_TO_CHECK = 5000;

  private static final int COMMITS_BETWEEN_COSTLY_CHECKS = 16;

  private final Needs needs;
  private final Partitions written;
  private long bytesLeft = MAX_BYTES;
  private int filesLeft = MAX_FILES;

  /** A compaction that is due, and its groups. */
  public record Due(Compaction compaction, List<FileGroup> groups) {}

  private AutoOptimize(Needs needs, Partitions written) {
    this.needs = needs;
    this.written = written;
  }

  /** What is due after a commit to a branch. */
  public static Optional<Due> after(Committed write, String branch) {
    Table table = write.table();
    TableMetadata metadata = table.metadata();
    Snapshot head = write.snapshot();
    if (head == null
        || !MaintenanceProperties.AUTO_OPTIMIZE.from(metadata.properties())
        || !totalsReachThresholds(head)
        || isPaused(metadata)) {
      return Optional.empty();
    }
    List<ContentFile> touched = filesAddedBy(table, head);
    Partitions written = new Partitions(metadata, touched);
    if (!isWorthChecking(table, head, written, touched.size())) {
      return Optional.empty();
    }
    Compaction compaction =
        new Compaction(table, branch, written.looseFilter(), Layout.of(metadata));
    AutoOptimize selection = new AutoOptimize(new Needs(metadata, compaction.layout()), written);
    List<FileGroup> groups = compaction.plan(selection, Compaction.MAX_GROUP_BYTES);
    return groups.isEmpty() ? Optional.empty() : Optional.of(new Due(compaction, groups));
  }

  /** Whether another engine has committed lately. A compaction would abort its deletes. */
  public static boolean isPaused(TableMetadata table) {
    long since = System.currentTimeMillis() - PAUSE_AFTER_OTHER_ENGINE.toMillis();
    List<Snapshot> snapshots = table.snapshots();
    for (int i = snapshots.size() - 1; i >= 0 && snapshots.get(i).timestampMillis() > since; i--) {
      // Every snapshot of Tarn's has this key.
      if (!snapshots.get(i).summary().containsKey(WriteMarkers.KEY)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public List<ScanTask> choose(List<ScanTask> files) {
    List<ScanTask> candidates =
        files.stream().filter(task -> written.contains(task.file())).toList();
    Set<ScanTask> wanted = new LinkedHashSet<>(manySmall(candidates));
    wanted.addAll(muchDeleted(candidates));
    List<ScanTask> chosen = new ArrayList<>();
    for (ScanTask task : wanted) {
      if (bytesLeft > 0 && filesLeft > 0) {
        chosen.add(task);
        bytesLeft -= task.file().sizeBytes();
        filesLeft--;
      }
    }
    return chosen.size() == 1 && chosen.get(0).deletes().isEmpty() ? List.of() : chosen;
  }

  private List<ScanTask> manySmall(List<ScanTask> files) {
    long limit = Math.min(Needs.CHEAP_BYTES, needs.layout().smallFileBytes());
    List<ScanTask> small = files.stream().filter(task -> task.file().sizeBytes() < limit).toList();
    return small.size() < SMALL_FILES
        ? List.of()
        : needs.smallToMerge(small, 0).stream()
            .sorted(Comparator.comparingLong(task -> task.file().sizeBytes()))
            .toList();
  }

  private static List<ScanTask> muchDeleted(List<ScanTask> files) {
    long rows = files.stream().mapToLong(task -> task.file().recordCount()).sum();
    long deleted = files.stream().mapToLong(FileGroup::deletedRows).sum();
    if (deleted < DELETED_ROWS || deleted < DELETED_SHARE * rows) {
      return List.of();
    }
    return files.stream()
        .filter(task -> deletedShare(task) >= DELETED_SHARE / 2)
        .sorted(Comparator.comparingDouble(AutoOptimize::deletedShare).reversed())
        .toList();
  }

  private static double deletedShare(ScanTask task) {
    return (double) FileGroup.deletedRows(task) / Math.max(1, task.file().recordCount());
  }

  private static List<ContentFile> filesAddedBy(Table table, Snapshot snapshot) {
    Manifests reader = new Manifests(table.storage(), table.metadata());
    List<ContentFile> files = new ArrayList<>();
    for (ManifestFile manifest : reader.list(snapshot)) {
      if (manifest.addedSnapshotId() == snapshot.id() && manifest.added().files() > 0) {
        ManifestContents contents = reader.read(manifest, Set.of());
        for (int row = 0; row < contents.size(); row++) {
          if (contents.status(row) == ManifestEntry.Status.ADDED) {
            files.add(contents.entryWithoutStatistics(row).file());
          }
        }
      }
    }
    return files;
  }

  private static boolean totalsReachThresholds(Snapshot head) {
    return SnapshotSummary.number(head, "total-data-files").orElse(SMALL_FILES) >= SMALL_FILES
        || SnapshotSummary.number(head, "total-position-deletes").orElse(0) >= DELETED_ROWS;
  }

  private static boolean isWorthChecking(
      Table table, Snapshot head, Partitions written, int touchedFiles) {
    // A snapshot's id is random, and unlike a sequence number is there in every format version.
    return touchedFiles >= SMALL_FILES
        || head.id() % COMMITS_BETWEEN_COSTLY_CHECKS == 0
        || new Manifests(table.storage(), table.metadata())
                .list(head).stream()
                    .filter(written::mayBeIn)
                    .mapToLong(ManifestFile::liveFiles)
                    .sum()
            <= FILES_CHEAP_TO_CHECK;
  }
}
