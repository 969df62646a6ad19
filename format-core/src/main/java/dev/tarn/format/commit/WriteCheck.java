package dev.tarn.format.commit;

import dev.tarn.format.deletes.DeletedRows;
import dev.tarn.format.deletes.Positions;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.manifest.Parallel;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.scan.ScanTask;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Checks, at every isolation level, that no other commit has deleted or moved a row that this
 * change deletes or moves. Otherwise the row would be lost, doubled or brought back.
 */
final class WriteCheck {
  private final FileChange change;
  private final TableFiles head;
  private final List<ContentFile> removed;
  private final List<DeletedRows> deletedRows;
  private final List<ContentFile> touched = new ArrayList<>();

  WriteCheck(FileChange change, TableFiles head) {
    this.change = change;
    this.head = head;
    this.removed = change.removed().stream().filter(f -> f.content() == FileContent.DATA).toList();
    Set<String> added = change.added().stream().map(ContentFile::path).collect(Collectors.toSet());
    this.deletedRows =
        change.deletedRows().stream().filter(r -> !added.contains(r.dataFile().path())).toList();
    touched.addAll(removed);
    deletedRows.forEach(rows -> touched.add(rows.dataFile()));
  }

  /** Returns the data files that the change names, as the head has them. */
  Map<String, ScanTask> check() {
    if (touched.isEmpty()) {
      return Map.of();
    }
    Snapshot basis = change.basis();
    Map<String, ScanTask> now = head.find(touched);
    Map<String, ScanTask> then =
        basis == null || head.isAt(basis) ? now : head.at(basis).find(touched);
    Optional<String> problem = problem(then, now);
    if (problem.isEmpty()) {
      return now;
    }
    if (basis != null) {
      for (Snapshot snapshot : History.since(basis, head, change.branch())) {
        Optional<String> found = problem(then, head.at(snapshot).find(touched));
        if (found.isPresent()) {
          throw CommitErrors.conflict(head.table().name(), snapshot, found.get());
        }
      }
    }
    throw CommitErrors.stale(head.table().name(), "another commit " + problem.get());
  }

  private Optional<String> problem(Map<String, ScanTask> then, Map<String, ScanTask> now) {
    for (ContentFile file : touched) {
      if (!now.containsKey(file.path())) {
        return Optional.of("removed or rewrote " + file.path() + ", which this change needs");
      }
    }
    for (ContentFile file : removed) {
      if (lostRows(then.get(file.path()), Objects.requireNonNull(now.get(file.path())))) {
        return Optional.of("deleted rows from " + file.path() + ", which this change rewrites");
      }
    }
    List<Boolean> live = Parallel.map(deletedRows, rows -> areLive(rows, then, now));
    int first = live.indexOf(false);
    return first < 0
        ? Optional.empty()
        : Optional.of("changed the same rows of " + deletedRows.get(first).dataFile().path());
  }

  private boolean lostRows(@Nullable ScanTask then, ScanTask now) {
    if (then == null || ReadCheck.deleteKeys(then).equals(ReadCheck.deleteKeys(now))) {
      return false;
    }
    // Rows that keep their sequence number stay within reach of later equality deletes.
    return (change.dataSequenceNumber() == null && hasNewEqualityDeletes(then, now))
        || !head.deletedPositions(then).equals(head.deletedPositions(now));
  }

  private boolean areLive(DeletedRows rows, Map<String, ScanTask> then, Map<String, ScanTask> now) {
    ScanTask before = then.get(rows.dataFile().path());
    ScanTask task = Objects.requireNonNull(now.get(rows.dataFile().path()));
    Positions positions = rows.positions();
    if (before != null && hasNewEqualityDeletes(before, task)) {
      return positions.without(new MatchingRows(head.table()).in(task)).isEmpty();
    }
    return !positions.overlaps(head.deletedPositions(task));
  }

  private static boolean hasNewEqualityDeletes(ScanTask then, ScanTask now) {
    Set<ContentFile.Key> known = ReadCheck.deleteKeys(then);
    return now.deletes().stream()
        .anyMatch(f -> f.content() == FileContent.EQUALITY_DELETES && !known.contains(f.key()));
  }
}
