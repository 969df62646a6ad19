package dev.tarn.format.commit;

import static java.util.stream.Collectors.toSet;

import dev.tarn.format.deletes.Positions;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.Parallel;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.scan.ScanTask;
import dev.tarn.format.settings.IsolationLevel;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a scan would return the same rows now as it did then. Files whose statistics leave
 * that open are read, so writers conflict over rows and not over files.
 */
final class ReadCheck {
  /** Other writers wait while we read, so past this many rows we assume a conflict. */
  private static final long MAX_ROWS_TO_READ = 50_000_000;

  private final TableFiles head;
  private final Expression filter;
  private final boolean newRowsMatter;

  private ReadCheck(TableFiles head, Expression filter, boolean newRowsMatter) {
    this.head = head;
    this.filter = filter;
    this.newRowsMatter = newRowsMatter;
  }

  static void check(FileChange change, TableFiles head) {
    boolean serializable = change.isolation() == IsolationLevel.SERIALIZABLE;
    // An overwrite removes all the rows that it reads, so it must hear of their deletion.
    boolean overwrites =
        change.removeMatching() != null || change.intent() == FileChange.Intent.REPLACE_PARTITIONS;
    for (FileChange.Read read : change.reads()) {
      List<Snapshot> later = History.since(read.snapshot(), head, change.branch());
      if (!later.isEmpty() && (serializable || overwrites)) {
        new ReadCheck(head, read.filter(), serializable).check(read.snapshot(), later);
      }
    }
  }

  private void check(@Nullable Snapshot read, List<Snapshot> later) {
    Map<String, ScanTask> before = plan(read);
    boolean compacted = later.stream().anyMatch(ReadCheck::onlyMovesRows);
    if (!compacted && sameRows(before, plan(head.snapshot()))) {
      return;
    }
    for (Snapshot snapshot : later) {
      Map<String, ScanTask> after = plan(snapshot);
      if (!onlyMovesRows(snapshot) && !sameRows(before, after)) {
        throw CommitErrors.conflict(
            head.table().name(), snapshot, "added or deleted rows that this change had to read");
      }
      before = after;
    }
  }

  private static boolean onlyMovesRows(Snapshot snapshot) {
    return snapshot.operation().equals(Snapshot.REPLACE);
  }

  private Map<String, ScanTask> plan(@Nullable Snapshot snapshot) {
    Map<String, ScanTask> tasks = new HashMap<>();
    head.at(snapshot).matching(filter).forEach(task -> tasks.put(task.file().path(), task));
    return tasks;
  }

  private boolean sameRows(Map<String, ScanTask> before, Map<String, ScanTask> after) {
    Set<String> paths = new HashSet<>(before.keySet());
    if (newRowsMatter) {
      paths.addAll(after.keySet());
    }
    paths.removeIf(path -> sameDeletes(before.get(path), after.get(path)));
    long rows = paths.stream().mapToLong(path -> rowCount(before.get(path), after.get(path))).sum();
    if (rows > MAX_ROWS_TO_READ) {
      return false;
    }
    MatchingRows reader = new MatchingRows(head.table());
    return !Parallel.map(
            List.copyOf(paths),
            path -> matches(reader, before.get(path)).equals(matches(reader, after.get(path))))
        .contains(false);
  }

  private static boolean sameDeletes(@Nullable ScanTask before, @Nullable ScanTask after) {
    return before != null && after != null && deleteKeys(before).equals(deleteKeys(after));
  }

  static Set<ContentFile.Key> deleteKeys(ScanTask task) {
    return task.deletes().stream().map(ContentFile::key).collect(toSet());
  }

  private static long rowCount(@Nullable ScanTask before, @Nullable ScanTask after) {
    ScanTask either = before == null ? after : before;
    return either == null ? 0 : either.file().recordCount();
  }

  private static Positions matches(MatchingRows reader, @Nullable ScanTask task) {
    return task == null ? Positions.NONE : reader.in(task);
  }
}
