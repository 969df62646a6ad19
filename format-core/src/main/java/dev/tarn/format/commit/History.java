package dev.tarn.format.commit;

import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What has landed on a branch since a change read it. */
final class History {
  private History() {}

  /**
   * Returns the snapshots after {@code start} up to the head, oldest first.
   *
   * @throws CommitConflict if the head does not descend from it, or can no longer be shown to
   */
  static List<Snapshot> since(@Nullable Snapshot start, TableFiles head, String branch) {
    TableMetadata table = head.table().metadata();
    Deque<Snapshot> later = new ArrayDeque<>();
    Snapshot newest = head.snapshot();
    Long wanted = start == null ? null : start.id();
    Long next = newest == null ? null : newest.id();
    while (!Objects.equals(next, wanted)) {
      Snapshot snapshot = next == null ? null : table.snapshot(next).orElse(null);
      if (start != null && (next == null || (snapshot != null && isOlder(snapshot, start)))) {
        throw CommitErrors.rolledBack(head.table().name(), branch, start.id());
      }
      if (snapshot == null || later.size() > table.snapshots().size()) {
        throw CommitErrors.expired(head.table().name());
      }
      later.push(snapshot);
      next = snapshot.parentId();
    }
    return List.copyOf(later);
  }

  private static boolean isOlder(Snapshot snapshot, Snapshot other) {
    // Version 1 does not number its commits.
    return other.sequenceNumber() > 0
        ? snapshot.sequenceNumber() < other.sequenceNumber()
        : snapshot.timestampMillis() < other.timestampMillis();
  }
}
