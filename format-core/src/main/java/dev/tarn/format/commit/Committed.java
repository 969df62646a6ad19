package dev.tarn.format.commit;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.metadata.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * The result of a commit.
 *
 * @param table the table afterwards
 * @param snapshot the last snapshot that the operation added, or null if it added none
 */
public record Committed(Table table, @Nullable Snapshot snapshot) {
  /** A count in the snapshot's summary, such as {@code added-data-files}; 0 if there is none. */
  public long count(String key) {
    return snapshot == null ? 0 : SnapshotSummary.number(snapshot, key).orElse(0);
  }
}
