package dev.tarn.format.commit;

import static java.util.stream.Collectors.toSet;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.deletes.PositionDeletes;
import dev.tarn.format.deletes.Positions;
import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.ManifestContents;
import dev.tarn.format.manifest.ManifestEntry;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.Manifests;
import dev.tarn.format.manifest.Parallel;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.scan.DeleteIndex;
import dev.tarn.format.scan.ScanTask;
import dev.tarn.format.scan.TableScan;
import dev.tarn.format.schema.MetadataColumns;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The live files of one snapshot, or of none, as a commit needs to look them up. */
public final class TableFiles {
  private final Table table;
  private final @Nullable Snapshot snapshot;
  private final Manifests reader;

  public TableFiles(Table table, @Nullable Snapshot snapshot) {
    this.table = table;
    this.snapshot = snapshot;
    this.reader = new Manifests(table.storage(), table.metadata());
  }

  Table table() {
    return table;
  }

  @Nullable Snapshot snapshot() {
    return snapshot;
  }

  Manifests reader() {
    return reader;
  }

  /** The same table's files in another snapshot. */
  TableFiles at(@Nullable Snapshot other) {
    return new TableFiles(table, other);
  }

  boolean isAt(@Nullable Snapshot other) {
    return snapshot == null || other == null ? snapshot == other : snapshot.id() == other.id();
  }

  List<ManifestFile> manifests() {
    return snapshot == null ? List.of() : reader.list(snapshot);
  }

  /** One task for each data file in which a row may match. */
  List<ScanTask> matching(Expression filter) {
    return TableScan.of(table.storage(), table.metadata(), snapshot).where(filter).plan().tasks();
  }

  /** Those of the data files that are live, with their deletes, by path. */
  public Map<String, ScanTask> find(Collection<ContentFile> dataFiles) {
    Set<String> paths = dataFiles.stream().map(ContentFile::path).collect(toSet());
    Partitions partitions = new Partitions(table.metadata(), dataFiles);
    List<ManifestEntry> entries =
        entries(ManifestFile.Content.DATA, partitions::mayBeIn, paths::contains);
    Map<String, ScanTask> tasks = new HashMap<>();
    DeleteIndex deletes = new DeleteIndex(table.metadata(), deleteEntries(partitions));
    for (ManifestEntry entry : entries) {
      ContentFile file = entry.file();
      tasks.put(
          file.path(),
          new ScanTask(
              file,
              entry.snapshotId(),
              entry.dataSequenceNumber(),
              0,
              file.sizeBytes(),
              deletes.forDataFile(entry),
              Constant.TRUE));
    }
    return tasks;
  }

  /** The delete files that can apply to these partitions, and perhaps others. */
  List<ManifestEntry> deleteEntries(Partitions partitions) {
    return entries(
        ManifestFile.Content.DELETES,
        manifest -> isUnpartitioned(manifest.specId()) || partitions.mayBeIn(manifest),
        path -> true);
  }

  boolean isUnpartitioned(int specId) {
    return table.metadata().spec(specId).isUnpartitioned();
  }

  /** The live entries with such paths in such manifests, without their columns' statistics. */
  List<ManifestEntry> entries(
      ManifestFile.Content content, Predicate<ManifestFile> manifests, Predicate<String> paths) {
    List<ManifestFile> chosen =
        manifests().stream()
            .filter(manifest -> manifest.content() == content && manifest.liveFiles() > 0)
            .filter(manifests)
            .toList();
    return Parallel.map(chosen, manifest -> entries(manifest, paths)).stream()
        .flatMap(List::stream)
        .toList();
  }

  List<ManifestEntry> entries(ManifestFile manifest, Predicate<String> paths) {
    // The bounds of a position delete file's paths can show it to be for one data file.
    boolean deletes = manifest.content() == ManifestFile.Content.DELETES;
    ManifestContents contents =
        reader.read(manifest, deletes ? Set.of(MetadataColumns.DELETE_FILE_PATH.id()) : Set.of());
    List<ManifestEntry> entries = new ArrayList<>();
    for (int row = 0; row < contents.size(); row++) {
      if (contents.isLive(row) && paths.test(contents.path(row))) {
        entries.add(contents.entry(row));
      }
    }
    return entries;
  }

  Positions deletedPositions(ScanTask task) {
    return PositionDeletes.load(table.storage(), task.file().path(), task.deletes());
  }
}
