package dev.tarn.format.maintenance.history;

import static java.util.stream.Collectors.toSet;

import dev.tarn.format.commit.Attempt;
import dev.tarn.format.deletes.DeletedRows;
import dev.tarn.format.deletes.PositionDeleteWriter;
import dev.tarn.format.deletes.PositionDeletes;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.manifest.Parallel;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.scan.ScanTask;
import dev.tarn.format.scan.TableScan;
import java.util.List;
import java.util.Set;

/**
 * Position delete files that a restore would bring back to a table which is now of format version
 * 3. The spec lets no commit add one there, so deletion vectors take their place.
 */
final class OldDeleteFiles {
  private final Attempt attempt;
  private final Set<ContentFile.Key> keys;

  OldDeleteFiles(Attempt attempt, List<ContentFile> returning) {
    this.attempt = attempt;
    this.keys =
        returning.stream()
            .filter(file -> attempt.base().formatVersion() >= 3)
            .filter(file -> file.content() == FileContent.POSITION_DELETES)
            .filter(file -> !file.isDeletionVector())
            .map(ContentFile::key)
            .collect(toSet());
  }

  boolean contains(ContentFile file) {
    return keys.contains(file.key());
  }

  /** Writes a vector for each data file of the snapshot that depends on one of them. */
  List<ContentFile> writeVectorsFor(Snapshot snapshot) {
    if (keys.isEmpty()) {
      return List.of();
    }
    List<ScanTask> tasks =
        TableScan.of(attempt.storage(), attempt.base(), snapshot).plan().tasks().stream()
            .filter(task -> task.deletes().stream().anyMatch(this::contains))
            .filter(task -> task.deletes().stream().noneMatch(ContentFile::isDeletionVector))
            .toList();
    List<DeletedRows> deletes =
        Parallel.map(tasks, this::deletedRowsOf).stream()
            .filter(rows -> !rows.positions().isEmpty())
            .toList();
    return new PositionDeleteWriter(attempt.base(), attempt.storage(), attempt::wrote)
        .write(deletes);
  }

  private DeletedRows deletedRowsOf(ScanTask task) {
    ContentFile file = task.file();
    return new DeletedRows(
        file, PositionDeletes.load(attempt.storage(), file.path(), task.deletes()));
  }
}
