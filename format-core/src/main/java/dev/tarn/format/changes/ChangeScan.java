package dev.tarn.format.changes;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.storage.Storage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Plans the changes to the rows that match a filter. Applying them in order to one snapshot gives a
 * later one. {@link ChangeReader} reads the tasks.
 */
public record ChangeScan(TableName name, Storage storage, TableMetadata table, Expression filter) {
  /**
   * The changes after one snapshot, up to and including a descendant. Without a start they begin at
   * an empty table, so all rows of the oldest snapshot that is left count as inserted by it.
   */
  public List<ChangeTask> between(@Nullable Long startId, Snapshot end) {
    List<ChangeTask> tasks = new ArrayList<>();
    int ordinal = 0;
    for (Snapshot commit : commitsAfter(startId, end)) {
      if (!changesNoRow(commit)) {
        tasks.addAll(ofCommit(commit, ordinal++));
      }
    }
    return tasks;
  }

  /** The snapshots after {@code startId} up to {@code end}, oldest first. */
  public List<Snapshot> commitsAfter(@Nullable Long startId, Snapshot end) {
    List<Snapshot> commits =
        new ArrayList<>(
            table
                .ancestors(end.id())
                .takeWhile(snapshot -> startId == null || snapshot.id() != startId)
                .toList());
    Collections.reverse(commits);
    if (startId != null && !commits.isEmpty()) {
      if (table.snapshot(startId).isEmpty()) {
        throw cannotStart(startId, "it has expired, or never was one of the table's");
      } else if (!startId.equals(commits.get(0).parentId())) {
        throw cannotStart(
            startId,
            ("it is not an ancestor of snapshot %d. It was undone by a rollback or a REPLACE, is on"
                    + " another branch, or the snapshots in between have expired")
                .formatted(end.id()));
      }
    }
    return commits;
  }

  /** What one commit changed. A compaction changes nothing. */
  public List<ChangeTask> ofCommit(Snapshot commit, int ordinal) {
    return changesNoRow(commit)
        ? List.of()
        : new CommitChanges(this, table.parentOf(commit).orElse(null), commit, ordinal).plan();
  }

  /** Every row of a snapshot, as inserts. */
  public List<ChangeTask> ofState(Snapshot snapshot) {
    return new CommitChanges(this, null, snapshot, 0).plan();
  }

  private boolean changesNoRow(Snapshot commit) {
    return commit.operation().equals(Snapshot.REPLACE) && table.parentOf(commit).isPresent();
  }

  private TarnException cannotStart(long startId, String reason) {
    return new TarnException(
        ErrorCode.SNAPSHOT_NOT_FOUND,
        ("Cannot read the changes of %s after snapshot %d: %s. Read the table afresh, from its"
                + " current state; a stream needs a new checkpoint for that.")
            .formatted(name, startId, reason));
  }
}
