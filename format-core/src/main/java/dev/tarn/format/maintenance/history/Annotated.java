package dev.tarn.format.maintenance.history;

import dev.tarn.format.commit.Attempt;
import dev.tarn.format.commit.Operation;
import dev.tarn.format.metadata.Change;
import java.util.List;
import java.util.Map;

/** An operation whose snapshots get these entries in their summaries. */
public record Annotated(Operation operation, Map<String, String> entries) implements Operation {
  @Override
  public List<Change> changesFrom(Attempt attempt) {
    return operation.changesFrom(attempt).stream()
        .map(
            change ->
                change instanceof Change.AddSnapshot add
                    ? new Change.AddSnapshot(add.snapshot().annotated(entries))
                    : change)
        .toList();
  }
}
