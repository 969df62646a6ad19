package dev.tarn.format.maintenance.history;

import dev.tarn.format.commit.Attempt;
import dev.tarn.format.commit.Operation;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Snapshot;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An operation whose snapshots get these entries in their summaries. */
public record Annotated(Operation operation, Map<String, String> entries) implements Operation {
  @Override
  public List<Change> changesFrom(Attempt attempt) {
    return operation.changesFrom(attempt).stream()
        .map(change -> change instanceof Change.AddSnapshot add ? annotate(add.snapshot()) : change)
        .toList();
  }

  private Change annotate(Snapshot snapshot) {
    Map<String, String> summary = new LinkedHashMap<>(snapshot.summary());
    summary.putAll(entries);
    return new Change.AddSnapshot(
        new Snapshot(
            snapshot.id(),
            snapshot.parentId(),
            snapshot.sequenceNumber(),
            snapshot.timestampMillis(),
            summary,
            snapshot.manifestList(),
            snapshot.manifests(),
            snapshot.schemaId(),
            snapshot.firstRowId(),
            snapshot.addedRows()));
  }
}
