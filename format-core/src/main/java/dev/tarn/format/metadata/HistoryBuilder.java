package dev.tarn.format.metadata;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies the changes that concern snapshots, refs and statistics. */
final class HistoryBuilder {
  private final TableMetadata base;
  private final Map<String, SnapshotRef> refs;
  private final Map<Long, StatisticsFile> statistics = new LinkedHashMap<>();
  private final Map<Long, PartitionStatisticsFile> partitionStatistics = new LinkedHashMap<>();
  private SharedList<Snapshot> snapshots;
  private SharedList<SnapshotLogEntry> snapshotLog;
  private long lastSequenceNumber;
  private long nextRowId;
  private long lastUpdatedMillis;
  private @Nullable Snapshot lastAdded;

  HistoryBuilder(TableMetadata base, long nowMillis) {
    this.base = base;
    this.refs = new LinkedHashMap<>(base.refs());
    this.snapshots = base.snapshots();
    this.snapshotLog = base.snapshotLog();
    this.lastSequenceNumber = base.lastSequenceNumber();
    this.nextRowId = base.nextRowId();
    this.lastUpdatedMillis = nowMillis;
    base.statistics().forEach(file -> statistics.put(file.snapshotId(), file));
    base.partitionStatistics().forEach(file -> partitionStatistics.put(file.snapshotId(), file));
  }

  void apply(Change change, int formatVersion) {
    if (change instanceof Change.AddSnapshot add) {
      add(add.snapshot(), formatVersion);
    } else if (change instanceof Change.RemoveSnapshots remove) {
      remove(Set.copyOf(remove.snapshotIds()));
    } else if (change instanceof Change.SetRef set) {
      setRef(set.name(), set.ref());
    } else if (change instanceof Change.RemoveRef remove) {
      refs.remove(remove.name());
    } else if (change instanceof Change.SetStatistics set) {
      statistics.put(set.file().snapshotId(), set.file());
    } else if (change instanceof Change.RemoveStatistics remove) {
      statistics.remove(remove.snapshotId());
    } else if (change instanceof Change.SetPartitionStatistics set) {
      partitionStatistics.put(set.file().snapshotId(), set.file());
    } else if (change instanceof Change.RemovePartitionStatistics remove) {
      partitionStatistics.remove(remove.snapshotId());
    } else {
      throw new IllegalArgumentException("Unexpected change: " + change.getClass());
    }
  }

  SharedList<Snapshot> snapshots() {
    return snapshots;
  }

  Map<String, SnapshotRef> refs() {
    return Collections.unmodifiableMap(refs);
  }

  /**
   * The log gains one entry, for where main ends up: no reader could see where it stood in the
   * middle of a commit. Appends that were only published together each get their own.
   */
  SharedList<SnapshotLogEntry> snapshotLog() {
    SnapshotRef before = base.refs().get(SnapshotRef.MAIN);
    SnapshotRef after = refs.get(SnapshotRef.MAIN);
    if (after == null || (before != null && before.snapshotId() == after.snapshotId())) {
      return snapshotLog;
    }
    long movedMillis =
        lastAdded != null && lastAdded.id() == after.snapshotId()
            ? lastAdded.timestampMillis()
            : lastUpdatedMillis;
    long previousMillis =
        snapshotLog.isEmpty() ? 0 : snapshotLog.get(snapshotLog.size() - 1).timestampMillis();
    Deque<SnapshotLogEntry> entries = new ArrayDeque<>();
    entries.push(new SnapshotLogEntry(Math.max(movedMillis, previousMillis), after.snapshotId()));
    for (Snapshot own = groupedBefore(after.snapshotId());
        own != null;
        own = groupedBefore(own.id())) {
      entries.push(new SnapshotLogEntry(Math.max(own.timestampMillis(), previousMillis), own.id()));
    }
    return snapshotLog.plus(List.copyOf(entries));
  }

  /** The snapshot's parent, if this commit adds both, and for different writers. */
  private @Nullable Snapshot groupedBefore(long snapshotId) {
    return snapshots
        .find(snapshotId)
        .filter(snapshot -> snapshot.summary().containsKey(Snapshot.GROUPED))
        .map(Snapshot::parentId)
        .filter(parentId -> base.snapshot(parentId).isEmpty())
        .flatMap(snapshots::find)
        .orElse(null);
  }

  List<StatisticsFile> statistics() {
    return List.copyOf(statistics.values());
  }

  List<PartitionStatisticsFile> partitionStatistics() {
    return List.copyOf(partitionStatistics.values());
  }

  long lastSequenceNumber() {
    return lastSequenceNumber;
  }

  long nextRowId() {
    return nextRowId;
  }

  long lastUpdatedMillis() {
    return lastUpdatedMillis;
  }

  private void add(Snapshot snapshot, int formatVersion) {
    if (snapshots.find(snapshot.id()).isPresent()) {
      throw MetadataErrors.invalid(
          base.location(), "it already has a snapshot with id " + snapshot.id());
    }
    if (formatVersion > 1 && snapshot.sequenceNumber() <= lastSequenceNumber) {
      throw MetadataErrors.invalid(
          base.location(),
          "sequence number %d is already taken".formatted(snapshot.sequenceNumber()));
    }
    if (formatVersion >= 3) {
      if (snapshot.firstRowId() == null
          || snapshot.addedRows() == null
          || snapshot.firstRowId() < nextRowId) {
        throw MetadataErrors.invalid(
            base.location(), "a new snapshot must assign row ids from %d on".formatted(nextRowId));
      }
      nextRowId = snapshot.firstRowId() + snapshot.addedRows();
    }
    snapshots = snapshots.plus(List.of(snapshot));
    lastSequenceNumber = Math.max(lastSequenceNumber, snapshot.sequenceNumber());
    lastUpdatedMillis = Math.max(base.lastUpdatedMillis(), snapshot.timestampMillis());
    lastAdded = snapshot;
  }

  private void remove(Set<Long> ids) {
    snapshots =
        snapshots.replacedBy(
            snapshots.stream().filter(snapshot -> !ids.contains(snapshot.id())).toList());
    refs.values().removeIf(ref -> ids.contains(ref.snapshotId()));
    statistics.keySet().removeAll(ids);
    partitionStatistics.keySet().removeAll(ids);
    // Everything up to the last gap goes too, or a time inside the gap would find the snapshot from
    // before it.
    int firstKept = snapshotLog.size();
    while (firstKept > 0 && !ids.contains(snapshotLog.get(firstKept - 1).snapshotId())) {
      firstKept--;
    }
    snapshotLog = snapshotLog.replacedBy(snapshotLog.subList(firstKept, snapshotLog.size()));
  }

  private void setRef(String name, SnapshotRef ref) {
    if (snapshots.find(ref.snapshotId()).isEmpty()) {
      throw new TarnException(
          ErrorCode.SNAPSHOT_NOT_FOUND,
          "Cannot point '%s' at snapshot %d: the table at %s has no such snapshot."
              .formatted(name, ref.snapshotId(), base.location()));
    }
    if (name.equals(SnapshotRef.MAIN) && !ref.isBranch()) {
      throw MetadataErrors.invalid(base.location(), "'main' must be a branch, not a tag");
    }
    refs.put(name, ref);
  }
}
