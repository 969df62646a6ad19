package dev.tarn.format.metadata;

import java.io.Serializable;
import java.time.Instant;
import java.util.Optional;

/** Which snapshot a read sees. {@code toString} describes it for messages. */
public sealed interface AsOf extends Serializable {
  /** The table as it is now. */
  AsOf CURRENT = new Ref(SnapshotRef.MAIN);

  Optional<Snapshot> findIn(TableMetadata table);

  /** The head of a branch, or a tag. */
  record Ref(String name) implements AsOf {
    @Override
    public Optional<Snapshot> findIn(TableMetadata table) {
      return table.head(name);
    }

    @Override
    public String toString() {
      return "branch or tag '" + name + "'";
    }
  }

  /** One snapshot, by id. */
  record Id(long snapshotId) implements AsOf {
    @Override
    public Optional<Snapshot> findIn(TableMetadata table) {
      return table.snapshot(snapshotId);
    }

    @Override
    public String toString() {
      return "snapshot with id " + snapshotId;
    }
  }

  /** What the main branch held at a moment. */
  record Time(Instant instant) implements AsOf {
    @Override
    public Optional<Snapshot> findIn(TableMetadata table) {
      return table.headAt(instant);
    }

    @Override
    public String toString() {
      return "snapshot at or before " + instant;
    }
  }

  /** The table's n-th commit. Format version 1 does not number commits. */
  record Sequence(long sequenceNumber) implements AsOf {
    @Override
    public Optional<Snapshot> findIn(TableMetadata table) {
      return table.snapshots().stream()
          .filter(snapshot -> sequenceNumber > 0 && snapshot.sequenceNumber() == sequenceNumber)
          .findFirst();
    }

    @Override
    public String toString() {
      return "snapshot with sequence number " + sequenceNumber;
    }
  }
}
