package dev.tarn.format.maintenance.history;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.commit.Attempt;
import dev.tarn.format.commit.Operation;
import dev.tarn.format.commit.SnapshotSummary;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import java.util.ArrayList;
import java.util.List;

/** Cherry-picks the snapshots that were staged under a write-audit-publish id, oldest first. */
public record Publish(String wapId) implements Operation {
  /** The snapshots to publish, of which there must be some. */
  public List<Snapshot> stagedIn(Table table) {
    List<Snapshot> staged =
        table.metadata().snapshots().stream()
            .filter(snapshot -> wapId.equals(snapshot.summary().get(SnapshotSummary.WAP_ID)))
            .toList();
    if (staged.isEmpty()) {
      throw HistoryErrors.snapshotNotFound(
          table.name(), "snapshot staged under the WAP id '" + wapId + "'");
    }
    // A job that is run twice under one id must not have its rows published twice.
    if (staged.stream().anyMatch(snapshot -> CherryPick.isOnMain(table.metadata(), snapshot))) {
      throw HistoryErrors.invalid(
          "Cannot publish '%s' on %s: it was already published. Stage new writes under a new id."
              .formatted(wapId, table.name()));
    }
    return staged;
  }

  /** Whether a snapshot was staged, and has not been published. */
  public static boolean awaits(TableMetadata table, Snapshot snapshot) {
    return snapshot.summary().containsKey(SnapshotSummary.WAP_ID)
        && !CherryPick.isOnMain(table, snapshot);
  }

  @Override
  public List<Change> changesFrom(Attempt attempt) {
    List<Change> changes = new ArrayList<>();
    for (Snapshot snapshot : stagedIn(attempt.table())) {
      changes.addAll(new CherryPick(snapshot.id()).changesFrom(attempt.after(changes)));
    }
    return changes;
  }
}
