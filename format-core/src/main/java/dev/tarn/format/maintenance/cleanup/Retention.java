package dev.tarn.format.maintenance.cleanup;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.commit.Attempt;
import dev.tarn.format.commit.Operation;
import dev.tarn.format.maintenance.history.Refs;
import dev.tarn.format.metadata.AsOf;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.SnapshotRef;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.settings.MaintenanceProperties;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Removes the refs and snapshots that the spec's retention policy lets go. A branch's own settings
 * come before those given here, and those before the table's properties.
 *
 * @param olderThan snapshots from this moment on stay
 * @param retainLast how many snapshots of each branch stay, whatever their age
 */
public record Retention(@Nullable Instant olderThan, @Nullable Integer retainLast)
    implements Operation {

  /** Removes exactly these snapshots, none of which a branch or tag may point to. */
  public static Operation removing(List<Long> snapshotIds) {
    return attempt -> {
      snapshotIds.forEach(id -> checkRemovable(attempt.table(), id));
      return removal(snapshotIds.stream().distinct().toList());
    };
  }

  @Override
  public List<Change> changesFrom(Attempt attempt) {
    TableMetadata table = attempt.base();
    long now = attempt.nowMillis();
    long cutOff = cutOffMillis(attempt);
    List<Change> changes = new ArrayList<>();
    Set<Long> referenced = new HashSet<>();
    Set<Long> kept = new HashSet<>();
    table
        .refs()
        .forEach(
            (name, ref) -> {
              if (!name.equals(SnapshotRef.MAIN) && hasExpired(table, ref, now)) {
                changes.add(new Change.RemoveRef(name));
              } else if (ref.isBranch()) {
                List<Snapshot> history = table.ancestors(ref.snapshotId()).toList();
                history.forEach(snapshot -> referenced.add(snapshot.id()));
                Long maxAge = ref.maxSnapshotAgeMillis();
                keepRecent(
                    history, minToKeep(table, ref), maxAge == null ? cutOff : now - maxAge, kept);
              } else {
                kept.add(ref.snapshotId());
              }
            });
    changes.addAll(
        removal(
            table.snapshots().stream()
                .filter(snapshot -> !kept.contains(snapshot.id()))
                .filter(each -> referenced.contains(each.id()) || each.timestampMillis() < cutOff)
                .map(Snapshot::id)
                .toList()));
    return changes;
  }

  static List<Change> removal(List<Long> snapshotIds) {
    return snapshotIds.isEmpty() ? List.of() : List.of(new Change.RemoveSnapshots(snapshotIds));
  }

  private long cutOffMillis(Attempt attempt) {
    if (olderThan == null) {
      return attempt.nowMillis()
          - MaintenanceProperties.MAX_SNAPSHOT_AGE_MILLIS.from(attempt.base().properties());
    }
    if (olderThan.toEpochMilli() > attempt.nowMillis()) {
      throw CleanupErrors.refused(
          attempt.name(),
          """
          the cut-off %s is in the future. Check its time zone, or give current_timestamp() to \
          expire all that can be\
          """
              .formatted(olderThan));
    }
    return olderThan.toEpochMilli();
  }

  private int minToKeep(TableMetadata table, SnapshotRef branch) {
    int ofTable = MaintenanceProperties.MIN_SNAPSHOTS_TO_KEEP.from(table.properties());
    return requireNonNullElse(branch.minSnapshotsToKeep(), requireNonNullElse(retainLast, ofTable));
  }

  private static void keepRecent(List<Snapshot> history, int atLeast, long cutOff, Set<Long> kept) {
    for (int i = 0; i < history.size(); i++) {
      if (i >= Math.max(atLeast, 1) && history.get(i).timestampMillis() < cutOff) {
        return;
      }
      kept.add(history.get(i).id());
    }
  }

  private static boolean hasExpired(TableMetadata table, SnapshotRef ref, long nowMillis) {
    long maxAge =
        requireNonNullElse(
            ref.maxRefAgeMillis(),
            MaintenanceProperties.MAX_REF_AGE_MILLIS.from(table.properties()));
    return table
        .snapshot(ref.snapshotId())
        .filter(snapshot -> nowMillis - snapshot.timestampMillis() > maxAge)
        .isPresent();
  }

  private static void checkRemovable(Table table, long snapshotId) {
    Refs.require(table, new AsOf.Id(snapshotId));
    table
        .metadata()
        .refs()
        .forEach(
            (name, ref) -> {
              if (ref.snapshotId() == snapshotId) {
                throw CleanupErrors.refused(
                    table.name(),
                    "'%s' still points to snapshot %d. Move or drop that first"
                        .formatted(name, snapshotId));
              }
            });
  }
}
